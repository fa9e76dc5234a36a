<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, caption, children }: { label: string; caption: string; children: Snippet } = $props();
</script>

<div class="card">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard has to be able to scroll it) -->
  <div class="scroll" role="group" aria-label={label} tabindex="0">
    <table class="numeric" aria-label={label}>{@render children()}</table>
  </div>
  <p class="small muted">{caption}</p>
</div>

<style>
  .card {
    padding: 0.25rem 0.375rem;
  }
  .scroll {
    position: relative;
    overflow-x: auto;
  }
  table {
    width: 100%;
    font-size: var(--text-sm);
  }
  @media (width < 30rem) {
    table {
      font-size: var(--text-xs);
    }
    table :global(:is(th, td)) {
      padding-inline: 0.25rem;
    }
  }
  p {
    padding: 0.5rem 0.625rem;
  }
</style>
