<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import type { PlanAnswer, PlanQuestion } from '../../harness/question';
  import Button from '../kit/Button.svelte';
  import Prompt from './Prompt.svelte';

  interface Props {
    question: PlanQuestion;
    onanswer: (answer: PlanAnswer) => void;
    onstop?: () => unknown;
  }

  let { question, onanswer, onstop }: Props = $props();

  const steps = $state(untrack(() => question.steps).map((title) => ({ title })));
  const titles = $derived(steps.map(({ title }) => title.trim()).filter(Boolean));
</script>

<Prompt label="Review the plan" {onstop}>
  {#snippet heading()}
    <h2 class="grow">Run this plan? <span class="muted">You can edit it first.</span></h2>
  {/snippet}
  <ol class="plain-list">
    {#each steps as step, index (step)}
      <li class="row">
        <span class="number muted small numeric">{index + 1}</span>
        <textarea
          class="grow"
          rows="1"
          aria-label="Step {index + 1} of the plan"
          bind:value={step.title}
          {@attach (box) => untrack(() => void (step.title || box.focus()))}></textarea>
        <Button
          variant="ghost"
          size="sm"
          icon={ArrowUp}
          label="Move step {index + 1} up"
          disabled={index === 0}
          onclick={() => steps.splice(index - 1, 0, ...steps.splice(index, 1))}
        />
        <Button
          variant="ghost"
          size="sm"
          icon={X}
          label="Remove step {index + 1}"
          onclick={() => steps.splice(index, 1)}
        />
      </li>
    {/each}
  </ol>
  {#snippet actions()}
    <Button variant="primary" disabled={titles.length === 0} onclick={() => onanswer({ steps: titles })}>
      Run the plan
    </Button>
    <Button onclick={() => onanswer({ steps: [] })}>Reject</Button>
    <span class="grow"></span>
    <Button variant="ghost" icon={Plus} repeatable onclick={() => steps.push({ title: '' })}>
      Add a step
    </Button>
  {/snippet}
</Prompt>

<style>
  h2 {
    font-size: var(--text-md);
  }
  h2 span {
    font-weight: 400;
  }
  ol {
    max-height: 36dvh;
    overflow: auto;
  }
  li {
    gap: 0.25rem;
    padding-block: 0.1875rem;
  }
  .number {
    width: 1.125rem;
  }
  textarea {
    field-sizing: content;
    resize: none;
  }
</style>
