<script lang="ts">
  import Lightbulb from '@lucide/svelte/icons/lightbulb';
  import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
  import { LEARNER_FILE } from '../../../workshop/run/outcome';
  import Button from '../../kit/Button.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import Diff from '../../kit/Diff.svelte';
  import Markdown from '../../markdown/Markdown.svelte';
  import { replaceCode } from './replace-code';
  import { useWork } from './work.svelte';

  /** Hints one at a time, and then the solution. */
  const work = useWork();
  const { hints, answers } = work.lesson;
  const taken = $derived(Math.min(work.progress.hints, hints.length));
  let comparing = $state(false);

  const diff = (): string =>
    createTwoFilesPatch(LEARNER_FILE, LEARNER_FILE, work.code, answers.solution, undefined, undefined, {
      context: Infinity,
      headerOptions: FILE_HEADERS_ONLY,
    });

  function showSolution(): void {
    comparing = true;
    if (work.progress.passed === undefined) work.update({ sawSolution: true });
  }

  function useSolution(): void {
    comparing = false;
    replaceCode(work, answers.solution, 'The solution is in the editor.');
  }
</script>

<ol class="plain-list stack" aria-label="Hints" aria-live="polite">
  {#each hints.slice(0, taken) as hint, index (index)}
    <li><span class="eyebrow">Hint {index + 1}</span><Markdown reflow text={hint} /></li>
  {/each}
</ol>
<div class="row wrap">
  {#if taken < hints.length && work.progress.passed === undefined}
    <Button icon={Lightbulb} onclick={() => work.update({ hints: taken + 1 })}>
      Show hint {taken + 1} of {hints.length}
    </Button>
  {:else}
    <Button onclick={showSolution}>Show a solution</Button>
  {/if}
</div>

{#if comparing}
  <Dialog title="From your code to a solution" size="lg" onclose={() => (comparing = false)}>
    <Diff diff={diff()} />
    {#snippet actions()}
      <Button onclick={() => (comparing = false)}>Keep mine</Button>
      <Button variant="primary" onclick={useSolution}>Use this solution</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  ol:empty {
    margin-top: -0.75rem;
  }
  li {
    padding: 0.125rem 0 0.125rem 0.75rem;
    border-left: 2px solid var(--role-results);
  }
</style>
