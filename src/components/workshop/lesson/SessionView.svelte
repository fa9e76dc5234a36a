<script lang="ts">
  import { untrack } from 'svelte';
  import type { RecordedSession } from '../../../workshop/run/recording';
  import Conversation from '../../conversation/Conversation.svelte';
  import Inspector from '../../inspector/Inspector.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { revealed } from '../../kit/inert';
  import Tabs from '../../kit/Tabs.svelte';
  import Ribbon from '../../ribbon/Ribbon.svelte';
  import PaneContent from '../../session/PaneContent.svelte';
  import { Replay } from '../../session/replay.svelte';
  import { provideView, View } from '../../session/view.svelte';
  import { rem } from '../../shell/appearance.svelte';
  import { recordedSession, stateOf } from './recorded-session';
  import StoredRows from './StoredRows.svelte';
  import { useWork, type Shown } from './work.svelte';

  /** One log of a run, in the product's own ribbon, conversation and panes. */
  let { session, shown }: { session: RecordedSession; shown: Shown } = $props();

  const work = useWork();
  const current = $derived(stateOf(session, work.busy === 'run'));
  const view = provideView(
    new View(
      recordedSession(
        untrack(() => current),
        () => shown.recording.blobs,
      ),
    ),
  );
  const replay = new Replay(view);
  view.pane = 'inspector';

  /** A pane that only lessons have. */
  let extra = $state<'printed' | 'stored'>();
  let width = $state(innerWidth);

  const narrow = $derived(width < 44 * rem());
  const paneVisible = $derived(!narrow || view.front !== 'conversation');
  const tabs = $derived([
    ...(narrow ? [{ id: 'conversation' as const, label: 'Conversation' }] : []),
    { id: 'inspector' as const, label: 'Inspector' },
    { id: 'changes' as const, label: 'Changes' },
    { id: 'trace' as const, label: 'Trace' },
    { id: 'printed' as const, label: 'Printed', count: shown.printed.split('\n').length - 1 },
    ...(work.lesson.writes.includes('onEntry') ? [{ id: 'stored' as const, label: 'Stored' }] : []),
  ]);

  const selected = $derived(extra ?? tabs.find(({ id }) => id === view.pane)?.id ?? 'inspector');

  $effect.pre(() => void (view.state = current));
  // Choosing a step asks to see it.
  $effect(() => void (view.cursor && (extra = undefined)));

  function onselect(id: (typeof tabs)[number]['id']): void {
    view.front = id === 'conversation' ? id : 'pane';
    if (id === 'conversation') return;
    extra = id === 'printed' || id === 'stored' ? id : undefined;
    if (id !== 'printed' && id !== 'stored') view.pane = id;
  }
</script>

{#snippet paneTabs()}
  <Tabs label="Views of the run" {tabs} selected={paneVisible ? selected : 'conversation'} {onselect} />
{/snippet}

<Ribbon {replay} />
{#if narrow}{@render paneTabs()}{/if}
<div class="columns" bind:clientWidth={width}>
  <div class="column" hidden={narrow && paneVisible}><Conversation /></div>
  <div class={['column', !narrow && 'second']} hidden={!paneVisible}>
    {#if !narrow}{@render paneTabs()}{/if}
    {#if extra}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <section class="scroll" tabindex="0" aria-label={extra === 'stored' ? 'Stored' : 'Printed'}>
        {#if extra === 'stored'}
          <StoredRows rows={shown.recording.saved} />
        {:else if shown.printed}
          <pre>{revealed(shown.printed)}</pre>
        {:else}
          <Empty title="Nothing was printed">What your code passes to console.log appears here.</Empty>
        {/if}
      </section>
    {:else if view.pane === 'inspector'}
      <Inspector />
    {:else}
      <PaneContent pane={view.pane} />
    {/if}
  </div>
</div>

<style>
  .columns {
    display: flex;
    flex: 1;
    min-height: 12rem;
  }
  .column {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
  .second {
    flex: 1.2;
    border-left: 1px solid var(--border);
  }
  .scroll {
    overflow: auto;
  }
  pre {
    padding: 0.75rem 1rem;
  }
</style>
