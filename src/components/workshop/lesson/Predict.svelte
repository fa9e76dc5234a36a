<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Tally } from '../../../../common/live-class';
  import type { Prediction } from '../../../workshop/course/prose';
  import Button from '../../kit/Button.svelte';
  import Markdown from '../../markdown/Markdown.svelte';
  import Choices from './Choices.svelte';
  import { useWork } from './work.svelte';

  /** With a `tally`, it is a poll of the class. */
  let { prediction, tally }: { prediction: Prediction; tally?: Tally } = $props();

  const work = useWork();
  const { predicted, tested } = $derived(work.progress);
  const answered = $derived(tally?.counts.reduce((sum, count) => sum + count, 0) ?? 0);
</script>

<Choices
  question={prediction.question}
  options={prediction.options}
  chosen={predicted}
  answer={tested ? prediction.answer : undefined}
  counts={tally?.counts}
  onchoose={(option) => work.update({ predicted: option })}
/>
{#if tested}
  <p role="status">
    {#if answered > 0}
      <strong>{tally?.counts[prediction.answer]} of {answered} predicted it.</strong>
    {:else if predicted !== undefined}
      <strong>{predicted === prediction.answer ? 'As you predicted.' : 'Not what you predicted.'}</strong>
    {/if}
  </p>
  <Markdown reflow text={prediction.explanation} />
{/if}
<div class="row wrap">
  <Button
    variant={tested ? 'default' : 'primary'}
    icon={Play}
    disabled={(predicted === undefined && !tally && !tested) || work.busy !== undefined}
    onclick={() => work.testPrediction()}
  >
    {tested ? 'Show that run again' : 'Find out'}
  </Button>
  {#if tally && tested}
    <Button variant="ghost" onclick={() => work.update({ tested: false, predicted: undefined })}>
      Ask again
    </Button>
  {:else if tally}
    <span class="muted numeric">{answered} of {Math.max(answered, tally.connected)} have answered</span>
  {/if}
</div>
