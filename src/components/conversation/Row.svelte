<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import RoleMark from '../kit/RoleMark.svelte';
  import { useView } from '../session/view.svelte';
  import Aside from './Aside.svelte';
  import Happening from './Happening.svelte';
  import Plan from './Plan.svelte';
  import Receipt from './Receipt.svelte';
  import StepBlock from './StepBlock.svelte';
  import Stop from './Stop.svelte';
  import type { Row } from './transcript';
  import UserMessage from './UserMessage.svelte';
  import { settingChanges } from './words';

  /** `quoted`: shown outside the conversation, where it can only be read. */
  let { row, quoted = false }: { row: Row; quoted?: boolean } = $props();

  const view = useView();

  function inspect(): void {
    view.choose(view.steps.find(({ request }) => request.id === row.key));
    view.show('inspector');
  }
</script>

<div class="block {row.kind}">
  {#if row.kind === 'step'}
    {const { number } = $derived(row.step)}
    {#if view.state.complete}
      <button
        type="button"
        class="number numeric"
        aria-label="Inspect step {number}"
        title="Inspect step {number}"
        aria-current={!quoted && view.past && view.step?.request.id === row.key ? 'step' : undefined}
        disabled={quoted}
        onclick={inspect}
      >
        {number}
      </button>
    {/if}
  {:else if row.kind === 'user'}
    <span class="mark"><RoleMark role="user" /></span>
  {/if}
  <div class="content">
    {#if row.kind === 'step'}
      <StepBlock {row} live={!quoted && view.running && !view.past} />
    {:else if row.kind === 'user'}
      <UserMessage entry={row.entry} editable={!quoted && view.writer} />
    {:else if row.kind === 'plan'}
      <Plan entry={row.entry} idle={quoted || !view.running} />
    {:else if row.kind === 'receipt'}
      <Receipt entry={row.entry} />
    {:else if row.kind === 'stop'}
      <Stop entry={row.entry} />
    {:else if row.kind === 'settings'}
      {const changes = $derived(settingChanges(row.before, row.after).join(', '))}
      {#if changes}<Aside icon={SlidersHorizontal} text="Set {changes}" />{/if}
    {:else}
      <Happening entry={row.entry} />
    {/if}
  </div>
</div>

<style>
  .block {
    display: grid;
    grid-template-columns: var(--gutter, 2.75rem) minmax(0, 1fr);
    align-items: start;
    max-width: 52rem;
    margin-inline: auto;
    padding: 0.75rem var(--margin, 1rem) 0 0;
  }
  .happening,
  .settings {
    padding-top: 0.5rem;
  }
  .content {
    display: flex;
    flex-direction: column;
    grid-column: 2;
    gap: 0.375rem;
  }
  .mark {
    display: flex;
    justify-self: center;
    margin-top: 0.95rem;
  }
  .number {
    justify-self: center;
    min-width: 1.5rem;
    height: 1.5rem;
    padding-inline: 0.125rem;
    border-radius: 0.25rem;
    color: var(--muted);
    font: 500 0.6875rem var(--mono);
    text-align: center;
  }
  .number:has(+ .content > :global(.call:first-child)) {
    margin-top: 0.1875rem;
  }
  .number:enabled:hover {
    background: var(--hover);
  }
  .number[aria-current],
  .number[aria-current]:hover {
    background: var(--text);
    color: var(--surface);
  }
</style>
