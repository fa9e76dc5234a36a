<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import StepBack from '@lucide/svelte/icons/chevron-left';
  import StepForward from '@lucide/svelte/icons/chevron-right';
  import Button from '../kit/Button.svelte';
  import { formatCompact, formatCount } from '../kit/format';
  import RoleMark from '../kit/RoleMark.svelte';
  import { ROLE_NAMES, STACK } from '../kit/roles';
  import type { Replay } from '../session/replay.svelte';
  import { useView } from '../session/view.svelte';
  import Bars from './Bars.svelte';
  import { sizeOf } from './steps';

  let { replay }: { replay: Replay } = $props();

  const view = useView();
  const size = $derived(view.step && sizeOf(view.step));
  const window = $derived(view.step?.request.model.contextWindow ?? 0);
  const none = $derived(view.steps.length === 0);
</script>

<section class="ribbon" aria-label="Step ribbon">
  <div class="readout">
    <p class="numeric">
      {#if view.step && view.state.complete}
        <strong>Step {formatCount(view.step.number)}</strong>
        <span class="muted">of {formatCount(view.steps.length)}</span>
      {:else if view.state.complete}
        <strong>{none ? 'No steps yet' : 'The start'}</strong>
      {:else}
        <span class="muted">Reading the log…</span>
      {/if}
    </p>
    <div class="controls" role="group" aria-label="Replay">
      <Button
        size="sm"
        icon={StepBack}
        label="Previous step"
        repeatable
        disabled={none}
        onclick={() => replay.step(-1)}
      />
      <Button
        size="sm"
        icon={replay.playing ? Pause : Play}
        label={replay.playing ? 'Pause' : view.past ? 'Play from here' : 'Replay from the start'}
        disabled={none}
        onclick={() => replay.toggle()}
      />
      <Button
        size="sm"
        icon={StepForward}
        label="Next step"
        repeatable
        disabled={!view.past}
        onclick={() => replay.step(1)}
      />
      {#if replay.playing}
        <Button
          size="sm"
          variant="ghost"
          title="Replay speed"
          repeatable
          onclick={() => replay.changeSpeed()}
        >
          {replay.speed}×
        </Button>
      {/if}
    </div>
  </div>

  {#if none}
    <p class="waiting muted small">
      Each call to the model adds a bar here, stacked by what filled its context. Choose one to see that
      moment.
    </p>
  {:else}
    <Bars
      steps={view.steps}
      current={view.step}
      pinned={view.past}
      running={view.running}
      onchoose={(step) => view.choose(step)}
      onmove={(by) => replay.step(by)}
    />
  {/if}

  <div class="context small numeric">
    <div class="fill row">
      {#if size}
        <span>
          <strong>{size.counted ? '' : '≈'}{formatCount(size.total)}</strong>
          <span class="muted">of {formatCompact(window)} tokens</span>
        </span>
      {:else}
        <span class="muted">Context</span>
      {/if}
      <span class="gauge grow" aria-hidden="true">
        {#each STACK as role (role)}
          <span
            style:width="{size ? (size.byRole[role] / window) * 100 : 0}%"
            style:background="var(--role-{role})"
          ></span>
        {/each}
      </span>
    </div>
    <ul class="legend plain-list" aria-label="What fills the context">
      {#each STACK as role (role)}
        <li class="row">
          <RoleMark {role} />
          <span class="grow muted">{ROLE_NAMES[role]}</span>
          <span class="count">{size?.byRole[role] ? formatCompact(size.byRole[role]) : '–'}</span>
        </li>
      {/each}
    </ul>
  </div>
</section>

<style>
  .ribbon {
    --plot: clamp(3.5rem, 9dvh, 6rem);
    display: grid;
    flex: none;
    grid-template-columns: minmax(6.75rem, auto) minmax(0, 1fr) 15.5rem;
    align-items: center;
    gap: 0 1.25rem;
    min-height: calc(var(--plot) + 2.3125rem);
    padding: 0.25rem 1rem;
    border-bottom: 1px solid var(--border);
  }
  .readout,
  .context {
    display: flex;
    flex-direction: column;
    gap: 0.375rem;
  }
  .controls {
    display: flex;
    gap: 0.1875rem;
  }
  .waiting {
    display: grid;
    place-items: center;
    height: var(--plot);
    border-top: 1px dotted var(--border-strong);
    border-bottom: 1px solid var(--border-strong);
    text-align: center;
  }
  .gauge {
    display: flex;
    height: 0.375rem;
    overflow: hidden;
    border-radius: 2px;
    background: var(--border);
  }
  .legend {
    display: grid;
    grid-template: repeat(3, auto) / 1fr 1fr;
    grid-auto-flow: column;
    gap: 0 1.25rem;
  }
  .legend li {
    gap: 0.375rem;
  }

  @container session (width < 50rem) {
    .ribbon {
      --plot: 2rem;
      grid-template-columns: auto minmax(0, 1fr);
      gap: 0 0.75rem;
      min-height: 0;
      padding: 0.125rem 0.75rem 0.3125rem;
    }
    .readout {
      gap: 0.125rem;
      font-size: var(--text-xs);
    }
    .waiting {
      height: auto;
      border: 0;
      text-align: start;
    }
    .context {
      grid-column: 1 / -1;
      margin-top: 0.1875rem;
    }
    .fill,
    .count {
      display: none;
    }
    .legend {
      display: flex;
      flex-wrap: wrap;
      gap: 0 0.5rem;
      font-size: 0.6875rem;
    }
    .legend li {
      gap: 0.25rem;
    }
  }
  /* As when a phone's keyboard is up. */
  @media (height < 22rem) or ((height < 34rem) and (pointer: coarse)) {
    .ribbon {
      display: none;
    }
  }
</style>
