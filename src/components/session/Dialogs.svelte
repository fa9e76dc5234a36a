<script lang="ts">
  import { untrack } from 'svelte';
  import type { Endpoint } from '../../model/endpoint';
  import Dialog from '../kit/Dialog.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { PaletteCommand } from '../palette/command';
  import Palette from '../palette/Palette.svelte';
  import NameDialog from '../projects/NameDialog.svelte';
  import { placesIn } from './commands';
  import { choiceOf, useView } from './view.svelte';

  let { commands }: { commands: PaletteCommand[] } = $props();

  const view = useView();

  function onclose(): void {
    view.dialog = undefined;
  }

  function onconnected(endpoint: Endpoint): void {
    onclose();
    if (view.writer) void attempt(() => view.session.configure({ model: choiceOf(endpoint) }));
  }
</script>

{#if view.dialog === 'palette'}
  <Palette commands={untrack(() => [...commands, ...placesIn(view)])} {onclose} />
{:else if view.dialog === 'compare'}
  <Lazy load={() => import('../branches/Compare.svelte')}>
    {#snippet children(compare)}<compare.default {onclose} />{/snippet}
  </Lazy>
{:else if view.dialog === 'models'}
  <Lazy load={() => import('../endpoints/EndpointSettings.svelte')}>
    {#snippet children(settings)}
      <Dialog title="Models" size="lg" {onclose}><settings.default {onconnected} /></Dialog>
    {/snippet}
  </Lazy>
{:else if view.dialog === 'rename'}
  <NameDialog
    title="Rename this session"
    label="Name"
    action="Rename"
    initial={untrack(() => view.state.record.title)}
    onsubmit={(name) => view.session.rename(name)}
    {onclose}
  />
{:else if view.dialog === 'share'}
  <Lazy load={() => import('../share/ShareDialog.svelte')}>
    {#snippet children(share)}<share.default {onclose} />{/snippet}
  </Lazy>
{:else if view.dialog === 'keys'}
  <Lazy load={() => import('./Shortcuts.svelte')}>
    {#snippet children(shortcuts)}<shortcuts.default {onclose} />{/snippet}
  </Lazy>
{/if}
