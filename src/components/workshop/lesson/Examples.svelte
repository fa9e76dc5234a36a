<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Button from '../../kit/Button.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { revealed } from '../../kit/inert';
  import Spinner from '../../kit/Spinner.svelte';
  import Tabs from '../../kit/Tabs.svelte';
  import Code from '../../markdown/Code.svelte';
  import type { BriefingState } from './briefing.svelte';

  /** What each of the learner's pieces gets in the lesson's scene, and what the solution gives back. */
  let { briefing }: { briefing: BriefingState } = $props();

  const HEADINGS = { input: 'Real input', output: 'Example of the output' };

  let chosen = $state<string>();
  const examples = $derived(briefing.value?.examples ?? []);
  const example = $derived(examples.find(({ name }) => name === chosen) ?? examples[0]);
  let index = $derived(example?.first ?? 0);
</script>

{#if example}
  {const { name, calls } = $derived(example)}
  <div class="bar row wrap">
    {#if examples.length > 1}
      <Tabs
        label="Pieces"
        variant="pill"
        tabs={examples.map(({ name }) => ({ id: name, label: name }))}
        selected={name}
        onselect={(id) => (chosen = id)}
      />
    {:else}
      <span class="mono small">{name}</span>
    {/if}
    <span class="grow"></span>
    {#if calls.length > 1}
      <div class="row steps">
        <Button
          variant="ghost"
          size="sm"
          icon={ChevronLeft}
          label="Earlier call"
          onclick={() => (index = (index + calls.length - 1) % calls.length)}
        />
        <span class="muted small numeric" aria-live="polite">Call {index + 1} of {calls.length}</span>
        <Button
          variant="ghost"
          size="sm"
          icon={ChevronRight}
          label="Later call"
          onclick={() => (index = (index + 1) % calls.length)}
        />
      </div>
    {/if}
  </div>
  {#each ['input', 'output'] as const as side (side)}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <section class={side} aria-label={HEADINGS[side]} tabindex="0">
      <h3 class="eyebrow">{HEADINGS[side]}</h3>
      <dl>
        {#each calls[index]?.[side] ?? [] as { label, code }, place (place)}
          <dt class="mono">{label}</dt>
          <dd><pre><Code code={revealed(code)} language={label === 'prints' ? '' : 'js'} /></pre></dd>
        {/each}
      </dl>
    </section>
  {/each}
{:else if briefing.loading}
  <p class="waiting row muted small" role="status"><Spinner /> Playing the lesson for an example…</p>
{:else if briefing.value}
  <Empty title="No example">This lesson’s scene does not call your code. Its checks do.</Empty>
{:else}
  <Empty title="No example yet">
    {revealed(briefing.failure ?? 'It comes from a run of this lesson, which takes place in a sandbox.')}
    {#snippet actions()}<Button onclick={() => briefing.load()}>Make the example</Button>{/snippet}
  </Empty>
{/if}

<style>
  .bar {
    flex: none;
    gap: 0.25rem;
    min-height: 2.25rem;
    padding: 0.25rem 0.25rem 0.25rem 0.75rem;
    background: var(--bg);
  }
  .steps {
    gap: 0;
  }
  section {
    min-height: 3.5rem;
    padding: 0.5rem 0.75rem;
    overflow: auto;
    border-top: 1px solid var(--border);
    outline-offset: -2px;
    background: var(--bg);
  }
  /* Each takes what it needs, and at most its share when both are long. */
  .input {
    flex: 3 1 0;
    max-height: max-content;
  }
  .output {
    flex: 2 1 0;
  }
  /* On a phone, two boxes that scroll would show a line or two each. */
  @media (width < 30rem) or (height < 30rem) {
    .input,
    .output {
      flex: none;
    }
  }
  dt {
    margin-top: 0.375rem;
    font-size: var(--text-xs);
    font-weight: 600;
  }
  pre {
    font-size: var(--text-xs);
    text-indent: 4ch hanging each-line;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .waiting {
    margin: auto;
  }
</style>
