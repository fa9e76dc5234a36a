<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import type { Prediction } from '../../../workshop/course/prose';
  import Badge from '../../kit/Badge.svelte';
  import Button from '../../kit/Button.svelte';
  import Markdown from '../../markdown/Markdown.svelte';
  import { useWork } from './work.svelte';

  let { prediction }: { prediction: Prediction } = $props();

  const work = useWork();
  const id = $props.id();
  const { predicted, tested } = $derived(work.progress);
</script>

<div id="{id}-question"><Markdown reflow text={prediction.question} /></div>
<fieldset class="stack" aria-labelledby="{id}-question">
  {#each prediction.options as option, index (index)}
    {const right = $derived(tested && index === prediction.answer)}
    <label class={['row', right && 'right']}>
      <input
        type="radio"
        name={id}
        checked={predicted === index}
        disabled={tested}
        onchange={() => work.update({ predicted: index })}
      />
      <span class="grow"><Markdown reflow text={option} /></span>
      {#if right}<Badge tone="ok">What happens</Badge>{/if}
    </label>
  {/each}
</fieldset>
{#if tested}
  <p role="status">
    <strong>{predicted === prediction.answer ? 'As you predicted.' : 'Not what you predicted.'}</strong>
  </p>
  <Markdown reflow text={prediction.explanation} />
{/if}
<div>
  <Button
    variant={tested ? 'default' : 'primary'}
    icon={Play}
    disabled={predicted === undefined || work.busy !== undefined}
    onclick={() => work.testPrediction()}
  >
    {tested ? 'Show that run again' : 'Find out'}
  </Button>
</div>

<style>
  fieldset {
    gap: 0.375rem;
  }
  label {
    padding: 0.375rem 0.625rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  label:has(:enabled) {
    cursor: pointer;
  }
  label:has(:checked) {
    border-color: var(--accent);
  }
  label.right {
    border-color: var(--ok);
  }
  input {
    flex: none;
    margin: 0;
  }
</style>
