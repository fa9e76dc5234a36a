<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import Globe from '@lucide/svelte/icons/globe';
  import Lock from '@lucide/svelte/icons/lock';
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import { watchPreviewLeak } from '../../../runtime/preview/containment';
  import Badge from '../kit/Badge.svelte';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Spinner from '../kit/Spinner.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from './view.svelte';

  const view = useView();
  const NAMES = { embedded: 'Embedded', webcontainer: 'WebContainer' };

  const sandbox = $derived(view.state.sandbox);
  const info = $derived(sandbox.status === 'ready' ? sandbox.info : undefined);
  const canMove = $derived(view.writer && !view.running);

  /** Undefined until it is known. */
  let preview = $state.raw<{ leak?: string }>();
  $effect(() => watchPreviewLeak((leak) => (preview = { leak })));

  const LOOKS = {
    open: { tone: 'warn', icon: Globe, text: 'Network open' },
    leaky: { tone: 'warn', icon: ShieldAlert, text: 'Network limited' },
    closed: { tone: 'ok', icon: Lock, text: 'No network' },
    unknown: { tone: 'neutral', icon: Lock, text: 'Checking' },
  } as const;
  const look = $derived(
    LOOKS[info?.network === 'open' ? 'open' : !preview ? 'unknown' : preview.leak ? 'leaky' : 'closed'],
  );

  function moveTo(runtime: keyof typeof NAMES): void {
    view.dialog = undefined;
    void attempt(() => view.session.configure({ runtime }));
  }
</script>

<button
  type="button"
  class="badge"
  title={info?.fallbackReason ?? 'About the sandbox'}
  onclick={() => (view.dialog = 'runtime')}
>
  {#if info}
    <Badge tone={look.tone} icon={look.icon}>
      <span class="runtime">{NAMES[info.runtime]}{info.fallbackReason ? ' (fallback)' : ''} ·</span>
      {look.text}
    </Badge>
  {:else if sandbox.status === 'booting'}
    <Badge><Spinner /> <span class="brief">Starting</span><span class="runtime">{sandbox.stage}</span></Badge>
  {:else}
    <Badge tone="danger" icon={CircleAlert}>No sandbox</Badge>
  {/if}
</button>

{#if view.dialog === 'runtime'}
  <Dialog title="The sandbox" onclose={() => (view.dialog = undefined)}>
    <div class="stack">
      {#if info}
        <p>
          Commands run in {info.runtime === 'embedded' ? 'the embedded runtime' : 'a WebContainer'}, in this
          tab.
          <strong>
            {info.network === 'open' ? 'They can reach the network.' : 'They cannot reach the network.'}
          </strong>
          The model is called from outside the sandbox, so it still receives whatever the agent reads.
        </p>
        {#if look === LOOKS.leaky}
          <Banner tone="warn" title="A previewed page can.">
            {preview?.leak} So the agent asks before it opens one.
          </Banner>
        {/if}
        {#if info.fallbackReason}<Banner title="WebContainer is not used.">
            {info.fallbackReason}
          </Banner>{/if}
        <p class="muted small">The model is told: {info.abilities}</p>
      {:else if sandbox.status === 'failed'}
        <Banner tone="danger" title="The sandbox did not start.">{sandbox.message}</Banner>
      {:else if sandbox.status === 'booting'}
        <p>{sandbox.stage}</p>
      {/if}
      {#if info?.runtime === 'embedded'}
        <Banner tone="warn" title="Moving to WebContainer opens the network.">
          It has real Node and npm, and loads from StackBlitz. Any command that runs there can send this
          project’s files anywhere.
        </Banner>
      {/if}
      {#if view.running}<p class="muted small">Stop the run to move the session.</p>{/if}
    </div>
    {#snippet actions()}
      <Button variant="ghost" href="#/check">Check the runtimes</Button>
      {#if info?.runtime === 'embedded'}
        <Button variant="danger" disabled={!canMove} onclick={() => moveTo('webcontainer')}>
          Move and open the network
        </Button>
      {:else}
        <Button disabled={!canMove} onclick={() => moveTo('embedded')}>Use the embedded runtime</Button>
      {/if}
    {/snippet}
  </Dialog>
{/if}

<style>
  .badge {
    display: flex;
    flex: none;
    align-items: center;
    height: var(--control);
    border-radius: var(--radius);
  }
  @container session (width >= 50rem) {
    .brief {
      display: none;
    }
  }
  @container session (width < 50rem) {
    .runtime {
      display: none;
    }
  }
</style>
