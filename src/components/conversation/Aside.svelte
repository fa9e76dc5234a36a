<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import Fold from '../kit/Fold.svelte';
  import { revealed } from '../kit/inert';

  /** A quiet line beside the conversation proper. With `children`, it unfolds. */
  let { icon: Icon, text, children }: { icon: LucideIcon; text: string; children?: Snippet } = $props();
</script>

{#snippet summary()}
  <Icon />
  <span class="text">{revealed(text)}</span>
{/snippet}

<div class="aside muted small">
  {#if children}
    <Fold {summary}><div class="detail">{@render children()}</div></Fold>
  {:else}
    <div class="line row">{@render summary()}</div>
  {/if}
</div>

<style>
  .aside {
    --fold-width: auto;
  }
  .line {
    min-height: 1.5rem;
  }
  .text {
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .detail {
    margin: 0.125rem 0 0.25rem 0.375rem;
    padding-left: 0.875rem;
    border-left: 1px solid var(--border-strong);
    font-size: var(--text-sm);
  }
</style>
