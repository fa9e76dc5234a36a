<script lang="ts">
  import SquareTerminal from '@lucide/svelte/icons/square-terminal';
  import Inspector from '../inspector/Inspector.svelte';
  import Banner from '../kit/Banner.svelte';
  import Empty from '../kit/Empty.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { useView, type Pane } from './view.svelte';

  /** Hands a pane the moment on show. All but the inspector are fetched when first opened. */
  let { pane }: { pane: Pane } = $props();

  const view = useView();
  const { session } = view;

  const { state: current, history } = $derived(view);
  const readonly = $derived(view.past || !view.writer);
  const sandbox = $derived(current.sandbox);

  function onselect(requestId: string): void {
    view.choose(view.steps.find(({ request }) => request.id === requestId));
  }
</script>

{#if pane === 'inspector'}
  <Inspector />
{:else if pane === 'files'}
  <Lazy load={() => import('../files/FilesPane.svelte')}>
    {#snippet children(files)}<files.default
        {session}
        state={current}
        {history}
        {readonly}
        open={view.file}
      />{/snippet}
  </Lazy>
{:else if pane === 'changes'}
  <Lazy load={() => import('../files/ChangesPane.svelte')}>
    {#snippet children(changes)}<changes.default {session} state={current} {history} {readonly} />{/snippet}
  </Lazy>
{:else if pane === 'trace'}
  <Lazy load={() => import('../trace/TracePane.svelte')}>
    {#snippet children(trace)}<trace.default state={current} {history} {onselect} />{/snippet}
  </Lazy>
{:else if pane === 'harness'}
  <Lazy load={() => import('../harness/HarnessPane.svelte')}>
    {#snippet children(harness)}<harness.default {session} state={current} {history} {readonly} />{/snippet}
  </Lazy>
{:else if pane === 'preview'}
  <Lazy load={() => import('../preview/SessionPreview.svelte')}>
    {#snippet children(preview)}<preview.default />{/snippet}
  </Lazy>
{:else if view.writer && sandbox.status === 'ready'}
  {#if view.past}<div class="note"><Banner>The terminal always works on the present files.</Banner></div>{/if}
  {#key sandbox}
    <Lazy load={() => import('../terminal/TerminalPane.svelte')}>
      {#snippet children(terminal)}<terminal.default open={session.openTerminal} />{/snippet}
    </Lazy>
  {/key}
{:else}
  <Empty
    icon={SquareTerminal}
    title={view.writer ? 'The terminal waits for the sandbox' : 'This view has no sandbox'}
  />
{/if}

<style>
  .note {
    padding: 0.5rem;
  }
</style>
