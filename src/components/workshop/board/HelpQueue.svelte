<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import type { BoardSeat, LessonId } from '../../../../common/live-class';
  import { howLong } from '../../../workshop/live/board';
  import Button from '../../kit/Button.svelte';
  import { attempt } from '../../kit/toast.svelte';
  import { lowerHand } from './instructor';

  interface Props {
    learners: BoardSeat[];
    now: number;
    titleOf: (lesson: LessonId) => string;
    onopen: (seat: BoardSeat) => void;
    onchange: () => void;
  }

  let { learners, now, titleOf, onopen, onchange }: Props = $props();

  const waiting = $derived(
    learners
      .flatMap((seat) => (seat.status.help ? [{ seat, help: seat.status.help }] : []))
      .sort((a, b) => a.help.since - b.help.since),
  );
</script>

<!-- A learner's note and code stay behind a click, since the board may be on the projector. -->
<section class="card stack" aria-label="Asking for help">
  <h2 class="row"><Hand /> Asking for help</h2>
  <ol class="plain-list">
    {#each waiting as { seat, help } (seat.id)}
      <li class="row wrap">
        <p class="grow">
          <strong dir="auto">{seat.name}</strong>
          <span class="muted numeric">waiting {howLong(now - help.since)} in {titleOf(help)}</span>
        </p>
        <Button aria-label="Read the code of {seat.name}" onclick={() => onopen(seat)}>Read the code</Button>
        <Button
          aria-label="Done helping {seat.name}"
          onclick={() => attempt(() => lowerHand(seat)).then(onchange)}
        >
          Done
        </Button>
      </li>
    {/each}
  </ol>
</section>

<style>
  section {
    gap: 0.375rem;
    padding-block: 0.625rem;
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  ol {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(34rem, 100%), 1fr));
    gap: 0.375rem 2rem;
  }
  p {
    min-width: min(12rem, 100%);
    overflow-wrap: anywhere;
  }
  strong {
    margin-right: 0.25rem;
    font-size: 1.125em;
  }
</style>
