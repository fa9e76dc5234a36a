<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { messageOf } from '../../../common/errors';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import PaneContent from './PaneContent.svelte';
  import { PANE_IDS, PANES, type Pane } from './view.svelte';

  /** None is shown while a narrow screen has the conversation instead. */
  let { shown }: { shown: Pane | undefined } = $props();

  /** These hold something that the log does not, such as unsaved text or a shell, so they stay once opened. */
  const LASTING: Pane[] = ['files', 'terminal', 'preview'];
  const opened = new SvelteSet<Pane>();

  $effect(() => {
    if (shown && LASTING.includes(shown)) opened.add(shown);
  });
</script>

{#each PANE_IDS.filter((pane) => pane === shown || opened.has(pane)) as pane (pane)}
  <div class="pane" role="tabpanel" aria-label={PANES[pane]} hidden={pane !== shown}>
    <h2 class="visually-hidden">{PANES[pane]}</h2>
    <svelte:boundary onerror={reportError}>
      <PaneContent {pane} />
      {#snippet failed(error, reset)}
        <Empty title="This pane could not be shown">
          The session itself is unharmed. ({messageOf(error)})
          {#snippet actions()}<Button onclick={reset}>Try again</Button>{/snippet}
        </Empty>
      {/snippet}
    </svelte:boundary>
  </div>
{/each}

<style>
  .pane {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
  }
</style>
