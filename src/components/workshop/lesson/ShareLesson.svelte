<script lang="ts">
  import { messageOf } from '../../../../common/errors';
  import { packLesson } from '../../../workshop/lesson-link';
  import Banner from '../../kit/Banner.svelte';
  import CopyButton from '../../kit/CopyButton.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import { QR_LENGTH } from '../../share/lengths';
  import QrCode from '../../share/QrCode.svelte';
  import { sharedHref } from '../links';
  import { useWork } from './work.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const work = useWork();
  const made = packLesson(work.opened, work.progress).then(
    (token) => location.href.replace(/[?#].*$/s, '') + sharedHref(token),
  );
</script>

<Dialog title="Share this lesson" {onclose}>
  {#await made then link}
    <div class="stack">
      <p class="muted small">
        The link holds your code, your prediction and the hints that you took. Nothing is uploaded.
      </p>
      <div class="row">
        <input
          class="grow mono"
          aria-label="Link"
          readonly
          value={link}
          onfocus={(event) => event.currentTarget.select()}
        />
        <CopyButton text={() => link}>Copy</CopyButton>
      </div>
      {#if link.length <= QR_LENGTH}<QrCode text={link} />{/if}
    </div>
  {:catch error}
    <Banner tone="danger">{messageOf(error)}</Banner>
  {/await}
</Dialog>
