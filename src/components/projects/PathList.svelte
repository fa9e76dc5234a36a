<script lang="ts">
  import { formatCount } from '../kit/format';
  import { revealed } from '../kit/inert';

  let { label, items }: { label: string; items: { path: string; reason?: string }[] } = $props();

  const SHOWN = 200;
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must take focus) -->
<ul class="plain-list small" tabindex="0" aria-label={label}>
  {#each items.slice(0, SHOWN) as { path, reason }, index (index)}
    <li><span class="mono">{revealed(path)}</span> <span class="muted">{reason}</span></li>
  {/each}
  {#if items.length > SHOWN}<li class="muted">and {formatCount(items.length - SHOWN)} more</li>{/if}
</ul>

<style>
  ul {
    max-height: 9.5rem;
    padding: 0.375rem 0.625rem;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    column-gap: 1rem;
    overflow-wrap: anywhere;
  }
</style>
