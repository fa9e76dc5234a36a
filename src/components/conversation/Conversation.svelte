<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import Play from '@lucide/svelte/icons/play';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { lastOf } from '../../harness/log/tree';
  import Button from '../kit/Button.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import VirtualList from '../kit/VirtualList.svelte';
  import { follow } from '../session/follow';
  import { useView } from '../session/view.svelte';
  import Row from './Row.svelte';
  import { RowReader, unfinishedOf } from './transcript';
  import Welcome from './Welcome.svelte';

  const view = useView();

  const rowsOf = follow(RowReader);
  const rows = $derived(rowsOf(view.history));
  const lastMessage = $derived(lastOf(view.history, 'user'));
  const unfinished = $derived(view.writer && !view.running && !view.past && unfinishedOf(view.history));

  /** What a visitor goes on to do in a run from the lab bench was never judged. */
  const isJudged = $derived(
    view.state.record.origin === 'lab' &&
      view.history.findLast(({ type }) => ['user', 'request', 'stop'].includes(type)) ===
        view.entries.find(({ type }) => type === 'stop'),
  );

  let anchor = $state.raw<{ key: string; offset: number }>();

  // Sending a message, or choosing a moment, shows the end again.
  $effect(() => {
    void [lastMessage, view.cursor];
    anchor = undefined;
  });

  $effect(() => {
    const key = view.wantedRow;
    if (key && rows.some((row) => row.key === key))
      [anchor, view.wantedRow] = [{ key, offset: 0 }, undefined];
  });
</script>

<div class="conversation">
  <VirtualList label="Conversation" items={rows} bind:anchor>
    {#snippet children(row)}
      <svelte:boundary onerror={reportError}>
        <Row {row} />
        {#snippet failed()}<p class="end muted small">An entry here could not be shown.</p>{/snippet}
      </svelte:boundary>
    {/snippet}
    {#snippet footer()}
      {#if !lastMessage && view.steps.length === 0 && !view.running}<Welcome />{/if}
      {#if isJudged}
        <div class="end">
          <Lazy load={() => import('../lab/Verdict.svelte')}>
            {#snippet children(verdict)}
              <verdict.default
                session={view.state.record.id}
                verified={lastOf(view.history, 'receipt')?.verified ?? false}
              />
            {/snippet}
          </Lazy>
        </div>
      {/if}
      <div class="end row wrap">
        {#if unfinished}
          <Button
            variant="primary"
            icon={unfinished === 'retry' ? RotateCw : Play}
            onclick={() => attempt(() => view.session.resume())}
          >
            {unfinished === 'retry' ? 'Retry' : 'Continue'}
          </Button>
          {#if unfinished === 'retry'}<Button onclick={() => (view.dialog = 'models')}>
              Model settings
            </Button>{/if}
          {#if unfinished === 'fork'}
            <span class="muted small">Or first change the model, a setting or a file.</span>
          {/if}
        {/if}
      </div>
    {/snippet}
  </VirtualList>
  {#if anchor}
    <div class="newest">
      <Button icon={ArrowDown} label="Go to the newest" onclick={() => (anchor = undefined)} />
    </div>
  {/if}
</div>

<style>
  .conversation {
    position: relative;
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    min-width: 0;
    min-height: var(--least-conversation, 3rem);
  }
  .end {
    max-width: 52rem;
    margin-inline: auto;
    padding: 0.625rem var(--margin) 0.625rem var(--gutter);
  }
  .newest {
    position: absolute;
    right: 1rem;
    bottom: 0.5rem;
    display: flex;
    border-radius: var(--radius);
    box-shadow: var(--shadow);
  }
  /* On a projector, a question needs all the height that there is. */
  @container session (height < 38rem) {
    .conversation {
      min-height: var(--least-conversation, 0);
    }
    .end {
      padding-block: 0.25rem;
    }
  }
</style>
