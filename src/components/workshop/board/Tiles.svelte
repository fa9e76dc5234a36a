<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import Hand from '@lucide/svelte/icons/hand';
  import type { BoardSeat } from '../../../../common/live-class';
  import { counted } from '../../../../common/words';
  import { howLong, standingIn, workOn } from '../../../workshop/live/board';
  import { revealed } from '../../kit/inert';
  import { toneStyle } from '../../kit/tone';

  let { learners, now, onopen }: { learners: BoardSeat[]; now: number; onopen: (seat: BoardSeat) => void } =
    $props();

  /** Everyone fails at first. It is after this long that the tile turns red. */
  const STUCK_AFTER_MS = 5 * 60_000;
</script>

<ul class="plain-list" aria-label="Learners">
  {#each learners as seat (seat.id)}
    {const { at, help, lessons } = $derived(seat.status)}
    {const standing = $derived(standingIn(at && workOn(seat, at)))}
    {const failingFor = $derived(standing.is === 'failing' ? now - standing.since : 0)}
    {const tone = $derived(
      standing.is === 'working'
        ? 'neutral'
        : standing.is === 'passed'
          ? 'ok'
          : failingFor < STUCK_AFTER_MS
            ? 'warn'
            : 'danger',
    )}
    <li>
      <button
        type="button"
        class={{ away: !seat.connected }}
        style={toneStyle(tone)}
        onclick={() => onopen(seat)}
      >
        <span class="row">
          <strong class="name truncate" dir="auto">{seat.name}</strong>
          {#if help}<span class="hand"><Hand role="img" aria-label="Hand up" /></span>{/if}
          {#if !seat.connected}<span class="muted absence numeric">
              away {howLong(now - seat.lastSeen)}
            </span>{/if}
        </span>
        <span class="standing row numeric">
          {#if standing.is === 'passed'}
            <CircleCheck /> {standing.sawSolution ? 'Passed, saw the solution' : 'Passed'}
          {:else if standing.is === 'failing'}
            <CircleX /> Failing for {howLong(failingFor)}
          {:else if at}
            Here for {howLong(now - at.since)}
          {:else}
            {counted(lessons.filter(({ passed }) => passed).length, 'lesson')} passed
          {/if}
        </span>
        {#if standing.is === 'failing'}
          <span class="check row">
            <span class="truncate">{revealed(standing.check)}</span>
            {#if standing.others > 0}+{standing.others}{/if}
          </span>
        {/if}
      </button>
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(14.5rem, 100%), 1fr));
    gap: 0.375rem;
  }
  li {
    display: flex;
    min-width: 0;
  }
  button {
    display: flex;
    flex-direction: column;
    width: 100%;
    padding: 0.25rem 0.625rem;
    border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
    line-height: 1.35;
  }
  button:hover {
    border-color: var(--tone);
  }
  .away {
    border-color: var(--tone);
    border-style: dashed;
    background: none;
  }
  .row {
    gap: 0.3em;
    width: 100%;
    white-space: nowrap;
  }
  .name {
    font-size: 1.125em;
  }
  .hand {
    display: flex;
    color: var(--accent);
  }
  .absence {
    margin-left: auto;
  }
  .standing {
    color: var(--tone);
    font-weight: 550;
  }
  .check,
  .absence {
    font-size: 0.875em;
  }
</style>
