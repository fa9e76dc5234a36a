<script lang="ts">
  import { LEARNER_FILE } from '../../../workshop/run/outcome';
  import { describeProblem } from '../../../workshop/run/problem';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import { revealed } from '../../kit/inert';
  import { useWork } from './work.svelte';

  const work = useWork();
</script>

{#each work.problems as problem, index (index)}
  {const { file, line, message } = $derived(problem)}
  {#if file === LEARNER_FILE}
    <Banner tone="danger" title={line ? `Line ${line}.` : undefined}>
      {revealed(message)}
      {#snippet actions()}
        {#if line}<Button size="sm" onclick={() => work.showLine(line)}>Go to line {line}</Button>{/if}
      {/snippet}
    </Banner>
  {:else}
    <Banner tone="danger" title={file && 'The lesson’s own code failed.'}>
      {revealed(describeProblem(problem))}
    </Banner>
  {/if}
{/each}
