<script lang="ts">
  import { formatCompact, formatCount } from '../kit/format';
  import { revealed } from '../kit/inert';
  import { STACK } from '../kit/roles';
  import { rem } from '../shell/appearance.svelte';
  import { ceilingOf, labelOf, sizeOf, type Step } from './steps';

  interface Props {
    steps: Step[];
    current: Step | undefined;
    /** The user chose `current`, so the steps after it lie in the future. */
    pinned: boolean;
    running: boolean;
    onchoose: (step: Step | undefined) => void;
    onmove: (by: 1 | -1) => void;
  }

  let { steps, current, pinned, running, onchoose, onmove }: Props = $props();

  const id = $props.id();
  let scroller: HTMLElement;
  let width = $state(0);
  let scrolled = $state(0);

  const pitch = $derived(
    Math.floor(Math.min(6 * rem(), Math.max(0.625 * rem(), width / (steps.length || 1)))),
  );
  const first = $derived(Math.max(0, Math.floor(scrolled / pitch) - 2));
  const shown = $derived(steps.slice(first, first + Math.ceil(width / pitch) + 4));
  const numberEvery = $derived(pitch >= 1.5 * rem() ? 1 : 5);

  const window = $derived(current?.request.model.contextWindow ?? steps[0]?.request.model.contextWindow ?? 0);
  const peak = $derived(shown.reduce((most, step) => Math.max(most, sizeOf(step).total), 0));
  const ceiling = $derived(ceilingOf(peak, window));
  const limit = $derived(Math.min(window, ceiling));

  $effect(() => {
    const left = ((current?.number ?? 1) - 1) * pitch;
    scroller.scrollLeft = Math.max(Math.min(scroller.scrollLeft, left), left + pitch - width);
    scrolled = scroller.scrollLeft;
  });

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'ArrowLeft') onmove(-1);
    else if (event.key === 'ArrowRight') onmove(1);
    else if (event.key === 'Home') onchoose(steps[0]);
    else if (event.key === 'End') onchoose(undefined);
    else return;
    event.preventDefault();
  }

  function nameOf(step: Step): string {
    const compacted = step.compaction ? ', after a compaction' : '';
    return `Step ${step.number}: ${labelOf(step)}, ${formatCount(sizeOf(step).total)} tokens${compacted}`;
  }
</script>

<div class="chart">
  <div class="axis numeric" aria-hidden="true">
    <div class={['limit', limit === window && 'window']} style:bottom="{(limit / ceiling) * 100}%">
      <span>{formatCompact(limit)}{limit === window ? ' limit' : ''}</span>
    </div>
  </div>
  <div
    bind:this={scroller}
    bind:clientWidth={width}
    class="bars"
    role="listbox"
    tabindex="0"
    aria-label="Steps"
    aria-orientation="horizontal"
    aria-activedescendant={current && shown.includes(current) ? `${id}-${current.number}` : undefined}
    onscroll={({ currentTarget }) => (scrolled = currentTarget.scrollLeft)}
    {onkeydown}
  >
    <div class="track" style:width="{steps.length * pitch}px" style:padding-left="{first * pitch}px">
      {#each shown as step (step.request.id)}
        {const { byRole, total } = $derived(sizeOf(step))}
        {const later = $derived(pinned && step.number > (current?.number ?? 0))}
        {const waiting = $derived(running && !step.reply && step === steps.at(-1))}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
        <div
          id="{id}-{step.number}"
          class={[
            'step',
            { later, waiting, compacted: step.compaction, aside: step.request.purpose !== 'step' },
          ]}
          role="option"
          aria-label={nameOf(step)}
          aria-selected={step === current}
          aria-posinset={step.number}
          aria-setsize={steps.length}
          title={nameOf(step)}
          style:width="{pitch}px"
          onclick={() => onchoose(pinned && step === current ? undefined : step)}
        >
          <div class="plot">
            <div class="bar" style:height="{(total / ceiling) * 100}%">
              {#each STACK.filter((role) => byRole[role] > 0) as role (role)}
                <span style:flex-grow={byRole[role]} style:background-color="var(--role-{role})"></span>
              {/each}
            </div>
          </div>
          <div class="label numeric">
            {#if step.number % numberEvery === 0}<b>{step.number}</b>{/if}
            {#if pitch >= 4 * rem()}<span class="truncate">
                {waiting ? '…' : revealed(labelOf(step))}
              </span>{/if}
          </div>
        </div>
      {/each}
    </div>
  </div>
</div>

<style>
  .chart {
    --label: 1.25rem;
    --top: 0.5rem;
    position: relative;
    min-width: 0;
    padding-right: 3.25rem;
  }
  .axis {
    position: absolute;
    inset: var(--top) 0 auto;
    height: var(--plot);
    border-bottom: 1px solid var(--border-strong);
    pointer-events: none;
  }
  .limit {
    position: absolute;
    inset-inline: 0;
    border-top: 1px dotted var(--border-strong);
    color: var(--muted);
    font-size: 0.6875rem;
  }
  .limit span {
    position: absolute;
    right: 0;
  }
  .window {
    border-top: 1px dashed var(--danger);
    color: var(--danger);
  }
  .bars {
    overflow: auto hidden;
    border-radius: var(--radius);
  }
  .track {
    display: flex;
  }
  .step {
    flex: none;
    padding-top: var(--top);
    border-radius: 0.25rem;
    cursor: pointer;
  }
  .step:hover,
  [aria-selected='true'] {
    background: var(--hover);
  }
  .compacted {
    border-radius: 0;
    box-shadow: inset 1px 0 var(--role-summary);
  }
  .plot {
    position: relative;
    display: flex;
    align-items: end;
    height: var(--plot);
    padding-inline: 12%;
  }
  [aria-selected='true'] .plot {
    box-shadow: 0 2px var(--text);
  }
  .bar {
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    min-height: 2px;
    overflow: hidden;
    border-radius: 2px 2px 0 0;
    transition: height 200ms;
    forced-color-adjust: none;
  }
  .bar span {
    min-height: 1px;
    box-shadow: inset 0 -1px color-mix(in srgb, var(--surface) 35%, transparent);
  }
  /* A call that the harness made for itself. */
  .aside .bar {
    mask: repeating-linear-gradient(135deg, #000 0 3px, #0005 3px 5px);
  }
  .later .bar {
    opacity: 0.25;
  }
  .waiting .bar {
    animation: breathe 0.8s ease-in-out infinite alternate;
  }
  @keyframes breathe {
    to {
      opacity: 0.45;
    }
  }
  .label {
    display: flex;
    justify-content: center;
    gap: 0.25rem;
    height: var(--label);
    padding: 0.1875rem 0.125rem 0;
    color: var(--muted);
    font-size: 0.6875rem;
  }
  b {
    font-weight: 600;
  }
  [aria-selected='true'] .label {
    color: var(--text);
  }
</style>
