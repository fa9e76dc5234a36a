<script lang="ts">
  import { counted } from '../../../../common/words';
  import type { Heading } from '../../../workshop/course/course';
  import { SLOT_NAMES, SLOTS, type Slot } from '../../../workshop/slots';
  import Badge from '../../kit/Badge.svelte';
  import Fold from '../../kit/Fold.svelte';

  /** The pieces in a lesson's harness, and which of them the lesson before did not have. */
  let { lesson, previous }: { lesson: Heading; previous?: Heading } = $props();

  const has = ({ writes, uses, tools }: Heading, slot: Slot): boolean =>
    writes.includes(slot) || uses.includes(slot) || (slot === 'tools' && tools.length > 0);
  const supplied = $derived(SLOT_NAMES.filter((slot) => has(lesson, slot) && !lesson.writes.includes(slot)));
</script>

{#snippet list(label: string, slots: Slot[], yours: boolean)}
  <dl class="small" aria-label={label}>
    {#each slots as slot (slot)}
      <dt><Badge tone={yours ? 'accent' : 'neutral'}><span class="mono">{slot}</span></Badge></dt>
      <dd class="muted">
        {SLOTS[slot].does}.
        {#if !yours && previous && !has(previous, slot)}New in this lesson.{/if}
      </dd>
    {/each}
  </dl>
{/snippet}

<p class="muted small">In this lesson, you write:</p>
{@render list('The pieces that you write', lesson.writes, true)}
{#if supplied.length > 0}
  <Fold --fold-width="fit-content">
    {#snippet summary()}
      <span class="muted small">Tabwright supplies {counted(supplied.length, 'other function')}</span>
    {/snippet}
    {@render list('The pieces that Tabwright supplies', supplied, false)}
  </Fold>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 0.25rem 0.5rem;
  }
</style>
