<script lang="ts">
  import type { BoardSeat } from '../../../../common/live-class';
  import { howLong, type LessonGroup } from '../../../workshop/live/board';
  import { revealed } from '../../kit/inert';
  import Tiles from './Tiles.svelte';

  interface Props {
    group: LessonGroup;
    title: string;
    classSize: number;
    now: number;
    onopen: (seat: BoardSeat) => void;
  }

  let { group, title, classSize, now, onopen }: Props = $props();

  const MAX_CHECKS_SHOWN = 4;
  const movedOn = $derived(group.passed.filter((seat) => !group.here.includes(seat)));
</script>

<section class="stack" aria-label={title}>
  <header class="row wrap">
    <h2>{title}</h2>
    <p class="row numeric">
      <span class="meter" style:--share="{(100 * group.passed.length) / classSize}%"></span>
      <span><strong>{group.passed.length} of {classSize} passed</strong>, {group.here.length} here</span>
    </p>
  </header>
  {#if group.failing.length > 0 && group.here.length > 1}
    <ul class="plain-list" aria-label="Failing checks">
      {#each group.failing.slice(0, MAX_CHECKS_SHOWN) as { name, learners, since } (name)}
        <li>
          <strong class="numeric">{learners} failing</strong>
          {revealed(name)}
          <span class="muted numeric">for up to {howLong(now - since)}</span>
        </li>
      {/each}
    </ul>
  {/if}
  {#if group.here.length > 0}<Tiles learners={group.here} {now} {onopen} />{/if}
  {#if movedOn.length > 0}
    <p class="muted">Passed and moved on: {movedOn.map(({ name }) => name).join(', ')}</p>
  {/if}
</section>

<style>
  section {
    gap: 0.5rem;
    overflow-wrap: anywhere;
  }
  header {
    column-gap: 1.25rem;
  }
  .meter {
    flex: none;
    width: 7rem;
    height: 0.625rem;
    border-radius: 1rem;
    background: linear-gradient(to right, var(--ok) var(--share), var(--border-strong) 0);
  }
  li strong {
    color: var(--danger);
  }
</style>
