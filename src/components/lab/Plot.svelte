<script lang="ts">
  import type { SideIndex, Trial } from '../../workshop/lab/records';
  import { ofSide, passRateOf, spreadOf, type Metric } from '../../workshop/lab/statistics';
  import { FIGURES, letterOf, percent, SIDES } from './figures';
  import Mark from './Mark.svelte';

  let { trials }: { trials: Trial[] } = $props();

  interface Strip {
    side: SideIndex;
    mean: number;
    low: number;
    high: number;
    points: { value: number; task: string }[];
  }
  interface Panel {
    label: string;
    format(value: number): string;
    most: number;
    strips: Strip[];
  }

  function passPanel(): Panel {
    const strips = SIDES.map((side) => {
      const { passed, runs, low, high } = passRateOf(ofSide(trials, side));
      return { side, mean: passed / runs, low, high, points: [] };
    });
    return { label: 'Pass rate', format: percent, most: 1, strips };
  }

  /** None for a figure that is unknown, or zero throughout. */
  function panelsOf(metric: Metric): Panel[] {
    const strips = SIDES.flatMap((side) => {
      const runs = ofSide(trials, side);
      const spread = spreadOf(runs, metric);
      const points = runs.map((trial) => ({ value: trial[metric] ?? 0, task: trial.task }));
      return spread ? [{ side, mean: spread.mean, low: spread.least, high: spread.most, points }] : [];
    });
    const most = Math.max(0, ...strips.map(({ high }) => high));
    return most > 0 ? [{ ...FIGURES[metric], most, strips }] : [];
  }

  function inWords({ label, format, strips }: Panel): string {
    const parts = strips.map(
      ({ side, mean, low, high }) =>
        `${letterOf(side)} ${format(mean)}, from ${format(low)} to ${format(high)}`,
    );
    return `${label}: ${parts.join('; ')}`;
  }

  const panels = $derived([passPanel(), ...(['steps', 'tokens', 'ms', 'cost'] as const).flatMap(panelsOf)]);
</script>

<figure class="card stack">
  <div class="panels">
    {#each panels as panel (panel.label)}
      {const at = (value: number): string => `${(value / panel.most) * 100}%`}
      <div role="img" aria-label={inWords(panel)}>
        <div class="eyebrow">{panel.label}</div>
        {#each panel.strips as { side, mean, low, high, points } (side)}
          <div class="strip small muted">
            {letterOf(side)}
            <div class="track">
              <span class="range" style:left={at(low)} style:width={at(high - low)}></span>
              {#each points as { value, task }, index (index)}
                <!-- Staggered, so that equal values do not hide each other. -->
                <span
                  class="point"
                  style:left={at(value)}
                  style:top="{30 + ((index * 17) % 41)}%"
                  title="{task}: {panel.format(value)}"
                >
                  <Mark {side} />
                </span>
              {/each}
              <span class="mean" style:left={at(mean)}></span>
            </div>
          </div>
        {/each}
        <div class="axis small muted numeric"><span>0</span><span>{panel.format(panel.most)}</span></div>
      </div>
    {/each}
  </div>
  <figcaption class="small muted">
    Each mark is a run, and the upright line is the mean. The band is the range, or for the pass rate its 95%
    interval.
  </figcaption>
</figure>

<style>
  .panels {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr));
    gap: 1rem 2.5rem;
  }
  .strip {
    display: grid;
    grid-template-columns: 1.25rem 1fr;
    align-items: center;
  }
  .track {
    position: relative;
    height: 2rem;
    border-left: 1px solid var(--border-strong);
  }
  .track > span {
    position: absolute;
    forced-color-adjust: none;
  }
  .range {
    inset-block: 20%;
    border-radius: 0.125rem;
    background: var(--border);
  }
  .point {
    display: flex;
    opacity: 0.55;
    translate: -50% -50%;
  }
  .mean {
    inset-block: 6%;
    width: 2px;
    background: var(--text);
    translate: -50%;
  }
  .axis {
    display: flex;
    justify-content: space-between;
    margin-left: 1.25rem;
    border-top: 1px solid var(--border-strong);
  }
</style>
