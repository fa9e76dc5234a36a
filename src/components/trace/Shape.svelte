<script lang="ts">
  import type { History } from '../../harness/log/entry';
  import { shapeOf } from '../../harness/trace/shape';

  let { history }: { history: History } = $props();

  const SHOWN = 60;

  const marks = $derived(shapeOf(history));
</script>

<figure>
  <p class="mono">
    {#if marks.length > SHOWN}<span class="muted">… </span>{/if}
    {#each marks.slice(-SHOWN) as mark (mark.id)}
      <span class="mark" style:border-color="var(--role-{mark.role})">{mark.text}</span>
      <wbr />
    {/each}
  </p>
  <figcaption class="muted small">
    U user · A assistant, with its calls · R result · N harness notice · S summary
  </figcaption>
</figure>

<style>
  p {
    margin-bottom: 0.25rem;
    padding: 0.25rem 0.5rem 0.375rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: var(--text-xs);
    line-height: 1.9;
    overflow-wrap: anywhere;
  }

  .mark {
    border-bottom: 2px solid;
  }
</style>
