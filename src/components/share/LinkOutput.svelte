<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Download from '@lucide/svelte/icons/download';
  import X from '@lucide/svelte/icons/x';
  import { counted } from '../../../common/words';
  import { linkTo } from '../../share/link/open-link';
  import { LINK_FILE_SUFFIX } from '../../share/link/fetch-shared';
  import Badge from '../kit/Badge.svelte';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import Tabs from '../kit/Tabs.svelte';
  import { fileStem, saveFile } from '../projects/save';
  import { LINK_LENGTH, PLACES, QR_LENGTH } from './lengths';
  import QrCode from './QrCode.svelte';

  let { token, name }: { token: string; name: string } = $props();

  const FORMS = [
    { id: 'link', label: 'Link' },
    { id: 'qr', label: 'QR code' },
    { id: 'embed', label: 'Embed' },
    { id: 'file', label: 'File' },
  ] as const;

  const app = location.href.replace(/[?#].*$/s, '');
  const link = $derived(linkTo(app, token));
  const snippet = $derived(
    `<iframe src="${linkTo(app, token, 'embed')}" title="Tabwright" loading="lazy" style="width: 100%; height: 40rem; border: 1px solid #8884; border-radius: 8px"></iframe>`,
  );
  const file = $derived(fileStem(name) + LINK_FILE_SUFFIX);
  const tooLong = $derived(link.length > LINK_LENGTH);
  const isLocal = /^(localhost|127\.|\[::1\])/.test(location.host);

  let form = $state<(typeof FORMS)[number]['id']>('link');
</script>

{#snippet copyable(label: string, text: string)}
  <div class="row">
    <input
      class="grow mono"
      aria-label={label}
      readonly
      value={text}
      onfocus={(event) => event.currentTarget.select()}
    />
    <CopyButton text={() => text}>Copy</CopyButton>
  </div>
{/snippet}

<div class="stack">
  {#if tooLong}
    <Banner title="Too big for a link.">It would be {counted(link.length, 'character')} long.</Banner>
  {:else}
    <div><Tabs label="Share as" variant="pill" tabs={FORMS} bind:selected={form} /></div>
  {/if}

  {#if tooLong || form === 'file'}
    <p class="small">
      Put the file on any host that lets other sites read it, such as a gist, and share
      <code>{app}?from=ITS_URL</code>. It also opens when dropped on the home page.
    </p>
    <div>
      <Button icon={Download} onclick={() => saveFile(file, new Blob([`${token}\n`]))}>Save {file}</Button>
    </div>
  {:else if form === 'link'}
    {@render copyable('Link', link)}
    <p class="row wrap small">
      <span class="muted numeric">{counted(link.length, 'character')}</span>
      {#each PLACES as { name, most } (name)}
        {const fits = $derived(link.length <= most)}
        <Badge
          tone={fits ? 'ok' : 'neutral'}
          icon={fits ? Check : X}
          title="Up to {counted(most, 'character')}"
        >
          <span class="visually-hidden">{fits ? 'Fits' : 'Too long for'}</span>
          {name}
        </Badge>
      {/each}
    </p>
  {:else if form === 'embed'}
    {@render copyable('Embed code', snippet)}
    <p class="muted small">Paste it into a post or a slide. The page around it needs no special headers.</p>
  {:else if link.length <= QR_LENGTH}
    <QrCode text={link} />
  {:else}
    <p class="muted small">
      A QR code holds {counted(QR_LENGTH, 'character')}, and this link has {link.length.toLocaleString('en')}.
    </p>
  {/if}

  {#if isLocal}
    <p class="muted small">
      This address works only on this machine. Others can paste the link into the home page of their own
      Tabwright.
    </p>
  {/if}
</div>

<style>
  input {
    min-width: 0;
  }
  code {
    overflow-wrap: anywhere;
  }
</style>
