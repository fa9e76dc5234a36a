<script lang="ts">
  import Badge from '../../kit/Badge.svelte';
  import Markdown from '../../markdown/Markdown.svelte';

  /** A prediction's question and options, in markdown. */
  interface Props {
    question: string;
    options: string[];
    chosen?: number;
    /** Once it is known, which ends the choosing. */
    answer?: number;
    /** How many in a class chose each. */
    counts?: number[];
    onchoose: (option: number) => void;
  }

  let { question, options, chosen, answer, counts, onchoose }: Props = $props();

  const id = $props.id();
  const total = $derived(counts?.reduce((sum, count) => sum + count, 0) || 1);
</script>

<div id="{id}-question"><Markdown reflow text={question} /></div>
<fieldset class="stack" aria-labelledby="{id}-question">
  {#each options as option, index (index)}
    {const count = $derived(counts?.[index])}
    <label class={['row', index === answer && 'right', counts && 'polled']}>
      <input
        type="radio"
        name={id}
        checked={chosen === index}
        disabled={answer !== undefined}
        onchange={() => onchoose(index)}
      />
      <span class="grow"><Markdown reflow text={option} /></span>
      {#if index === answer}<Badge tone="ok">What happens</Badge>{/if}
      {#if count !== undefined}
        <strong class="count numeric">{count}<span class="visually-hidden">&nbsp;chose this</span></strong>
        <span class="bar" style:scale="{count / total} 1"></span>
      {/if}
    </label>
  {/each}
</fieldset>

<style>
  fieldset {
    gap: 0.375rem;
  }
  label {
    --mark: var(--accent);
    position: relative;
    padding: 0.375rem 0.625rem;
    overflow: hidden;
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
    --mark: var(--ok);
    border-color: var(--ok);
  }
  input {
    flex: none;
    margin: 0;
  }
  .polled {
    padding-block: 0.125rem 0.75rem;
  }
  .count {
    min-width: 2ch;
    font-size: 1.25em;
    text-align: end;
  }
  .bar {
    position: absolute;
    inset: auto 0 0;
    height: 0.625rem;
    background: var(--mark);
    transform-origin: left;
    transition: scale 300ms;
  }
</style>
