<script lang="ts">
  import { counted } from '../../../common/words';
  import Button from './Button.svelte';
  import { diffLines } from './diff-lines';
  import { revealed } from './inert';

  /** `diff` is a unified diff of one file. */
  let { diff }: { diff: string } = $props();

  const PAGE = 400;
  const SIGNS = { added: '+', removed: '−', same: '', note: '' };

  const lines = $derived(diffLines(diff));
  let shown = $state(PAGE);
</script>

<div class="diff">
  {#each lines.slice(0, shown) as { kind, text, number, changed }, index (index)}
    <div class="line {kind}">
      <span class="number" aria-hidden="true">{number}</span>
      <span class="sign">{SIGNS[kind]}</span>
      <span class="text">
        {#if changed}{revealed(text.slice(0, changed[0]))}<mark>
            {revealed(text.slice(...changed))}
          </mark>{revealed(text.slice(changed[1]))}{:else}{revealed(text)}{/if}
      </span>
    </div>
  {:else}
    <p class="nothing muted">No lines differ.</p>
  {/each}
</div>
{#if lines.length > shown}
  <Button variant="ghost" size="sm" onclick={() => (shown *= 5)}>
    Show more ({counted(lines.length - shown, 'line')} left)
  </Button>
{/if}

<style>
  .diff {
    padding-block: 0.25rem;
    font: var(--text-xs) / 1.65 var(--mono);
    font-variant-ligatures: none;
    tab-size: 2;
  }
  .line {
    display: grid;
    grid-template-columns: 2.5rem 1.25rem minmax(0, 1fr);
    padding-right: 0.5rem;
  }
  .added {
    --tone: var(--ok);
    background: var(--ok-soft);
  }
  .removed {
    --tone: var(--danger);
    background: var(--danger-soft);
  }
  .note {
    background: var(--sunken);
    color: var(--muted);
  }
  .number {
    color: var(--muted);
    text-align: right;
    user-select: none;
  }
  .sign {
    color: var(--tone);
    text-align: center;
    user-select: none;
  }
  .text {
    min-height: 1lh;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  mark {
    border-radius: 2px;
    background: color-mix(in srgb, var(--tone) 28%, transparent);
    color: inherit;
  }
  .nothing {
    padding-inline: 0.75rem;
  }
</style>
