<script lang="ts">
  import type { Row } from '../../../workshop/run/shapes';
  import Badge from '../../kit/Badge.svelte';
  import Empty from '../../kit/Empty.svelte';
  import { revealed } from '../../kit/inert';

  let { rows }: { rows: Row[] } = $props();

  const ids = $derived(rows.map(({ id }) => id));
</script>

{#if rows.length === 0}
  <Empty title="Nothing was stored" />
{:else}
  <table class="small">
    <thead><tr><th>Id</th><th>Entry</th><th>Text</th></tr></thead>
    <tbody>
      {#each rows as { id, entry }, index (index)}
        <tr>
          <td class="mono">
            {revealed(id.slice(0, 24))}
            {#if ids.indexOf(id) !== ids.lastIndexOf(id)}<Badge tone="danger">repeated</Badge>{/if}
          </td>
          <td>{entry.type}</td>
          <td class="text truncate muted">{'text' in entry ? revealed(entry.text.slice(0, 120)) : ''}</td>
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

<style>
  td {
    white-space: nowrap;
  }
  .text {
    width: 100%;
    max-width: 0;
  }
</style>
