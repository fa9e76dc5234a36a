<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { tick, type Snippet } from 'svelte';

  /** A line that unfolds. What it holds is rendered only while it is open. */
  interface Props {
    open?: boolean;
    /** Unfolding scrolls the element around it into view. */
    reveal?: boolean;
    summary: Snippet;
    children: Snippet;
  }

  let { open = $bindable(false), reveal = false, summary, children }: Props = $props();

  async function onclick({ currentTarget }: { currentTarget: HTMLElement }): Promise<void> {
    open = !open;
    await tick();
    if (open && reveal) currentTarget.parentElement?.scrollIntoView({ block: 'nearest' });
  }
</script>

<button type="button" class="fold row" aria-expanded={open} {onclick}>
  {@render summary()}
  <span class="chevron"><ChevronRight /></span>
</button>
{#if open}{@render children()}{/if}

<style>
  .fold {
    width: var(--fold-width, 100%);
    max-width: 100%;
    min-height: 1.5rem;
    padding: var(--fold-padding, 0);
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  .chevron {
    display: flex;
    color: var(--muted);
    font-size: var(--text-xs);
    transition: rotate 100ms;
  }
  .fold:hover .chevron {
    color: var(--text);
  }
  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }
</style>
