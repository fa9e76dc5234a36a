<script lang="ts">
  import { LEARNER_FILE } from '../../../workshop/run/outcome';
  import { describeProblem } from '../../../workshop/run/problem';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import Sentence from '../../kit/Sentence.svelte';
  import { useWork } from './work.svelte';

  const work = useWork();
</script>

{#each work.problems as problem, index (index)}
  {const { file, line, message } = $derived(problem)}
  {#if file === LEARNER_FILE}
    <Banner tone="danger" title={line ? `Line ${line}.` : undefined}>
      <Sentence text={message} />
      {#snippet actions()}
        {#if line}<Button size="sm" onclick={() => work.showLine(line)}>Go to line {line}</Button>{/if}
      {/snippet}
    </Banner>
  {:else}
    <Banner tone="danger" title={file && 'The lesson’s own code failed.'}>
      <Sentence text={describeProblem(problem)} />
    </Banner>
  {/if}
{/each}
