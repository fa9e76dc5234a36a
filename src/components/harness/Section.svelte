<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** How it stands, in a few words. */
    status: string;
    open?: boolean;
    readonly?: boolean;
    children: Snippet;
  }

  let { title, status, open = $bindable(false), readonly, children }: Props = $props();
</script>

<details bind:open>
  <summary class="row">
    <span class="chevron"><ChevronRight /></span>
    <h3>{title}</h3>
    <span class="status muted small truncate grow">{status}</span>
  </summary>
  <fieldset class="stack" aria-label={title} disabled={readonly}>{@render children()}</fieldset>
</details>

<style>
  details {
    border-bottom: 1px solid var(--border);
  }

  summary {
    padding: 0.625rem 1rem 0.625rem 0.75rem;
    outline-offset: -2px;
  }

  summary:hover {
    background: var(--hover);
  }

  summary::-webkit-details-marker {
    display: none;
  }

  .chevron {
    display: flex;
    color: var(--muted);
  }

  [open] .chevron {
    rotate: 90deg;
  }

  .status {
    text-align: end;
  }

  fieldset {
    padding: 0.25rem 1rem 1rem;
    overflow-wrap: anywhere;
  }
</style>
