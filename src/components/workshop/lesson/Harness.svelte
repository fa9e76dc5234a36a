<script lang="ts">
  import type { Heading } from '../../../workshop/course/course';
  import { SLOT_NAMES, SLOTS, type Slot } from '../../../workshop/slots';
  import Badge from '../../kit/Badge.svelte';

  /** The pieces in a lesson's harness, and which of them the lesson before did not have. */
  let { lesson, previous }: { lesson: Heading; previous?: Heading } = $props();

  const has = ({ writes, uses, tools }: Heading, slot: Slot): boolean =>
    writes.includes(slot) || uses.includes(slot) || (slot === 'tools' && tools.length > 0);
</script>

<ul class="plain-list row wrap" aria-label="The pieces of this harness">
  {#each SLOT_NAMES.filter((slot) => has(lesson, slot)) as slot (slot)}
    {const yours = $derived(lesson.writes.includes(slot))}
    {const added = $derived(previous !== undefined && !has(previous, slot))}
    <li>
      <Badge
        tone={yours ? 'accent' : 'neutral'}
        title="{SLOTS[slot].does}. {yours ? 'You write it.' : 'Tabwright’s own.'}"
      >
        <span class="mono">{slot}</span>
        {[yours && 'yours', added && 'new']
          .filter(Boolean)
          .map((word) => `· ${word}`)
          .join(' ')}
      </Badge>
    </li>
  {/each}
</ul>

<style>
  ul {
    gap: 0.25rem;
  }
  li {
    display: flex;
  }
</style>
