<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import Button from '../kit/Button.svelte';

  interface Props {
    note?: string;
    warnings?: string[];
    /** Names the button that removes it. */
    removal?: string;
    onremove?: () => void;
    children: Snippet;
  }

  let { note, warnings = [], removal, onremove, children }: Props = $props();
</script>

<li class="row">
  <div class="grow">
    {@render children()}
    {#if note}<p class="muted small">{note}</p>{/if}
    {#each warnings as warning, index (index)}<p class="warning small">{warning}</p>{/each}
  </div>
  {#if onremove}<Button variant="ghost" size="sm" icon={Trash} label={removal} onclick={onremove} />{/if}
</li>

<style>
  li {
    padding-block: 0.375rem;
    border-top: 1px solid var(--border);
  }

  li:last-child {
    border-bottom: 1px solid var(--border);
  }

  .warning {
    color: var(--warn);
  }
</style>
