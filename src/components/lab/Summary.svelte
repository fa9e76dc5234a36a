<script lang="ts">
  import { isEstimated, type Setup, type Trial } from '../../workshop/lab/records';
  import { METRICS, ofSide, passRateOf, spreadOf } from '../../workshop/lab/statistics';
  import { FIGURES, percent, relative, SIDES, signed } from './figures';
  import SideHeading from './SideHeading.svelte';
  import Table from './Table.svelte';

  let { sides, trials }: { sides: Setup['sides']; trials: Trial[] } = $props();

  const runs = $derived([ofSide(trials, 0), ofSide(trials, 1)] as const);
  const rates = $derived([passRateOf(runs[0]), passRateOf(runs[1])] as const);
  const caption = $derived(
    'The mean for one run, ± its standard deviation over all tasks. The range after a pass rate is its 95% interval. A wasted call is one to a tool that does not exist.' +
      (trials.some((trial) => isEstimated(trial, sides))
        ? ' Some tokens are estimates, as no server counted them.'
        : ''),
  );
</script>

<Table label="Summary" {caption}>
  <thead>
    <tr>
      <td></td>
      {#each SIDES as index (index)}<SideHeading {index} side={sides[index]} />{/each}
      <th scope="col">B against A</th>
    </tr>
  </thead>
  <tbody>
    <tr>
      <th scope="row">Passed</th>
      {#each rates as { passed, runs: count, low, high }, side (side)}
        <td>
          <strong>{passed} of {count}</strong>
          <span class="muted">({percent(low)} to {percent(high)})</span>
        </td>
      {/each}
      <td>{rates[0].passed === rates[1].passed ? 'same' : signed(rates[1].passed - rates[0].passed)}</td>
    </tr>
    {#each METRICS as metric (metric)}
      {const { label, format } = FIGURES[metric]}
      {const spreads = $derived([spreadOf(runs[0], metric), spreadOf(runs[1], metric)] as const)}
      <tr>
        <th scope="row">{label}</th>
        {#each spreads as spread, side (side)}
          <td>
            {spread ? format(spread.mean) : 'unknown'}
            {#if spread?.deviation}<span class="muted">± {format(spread.deviation)}</span>{/if}
          </td>
        {/each}
        <td>{spreads[0] && spreads[1] ? relative(spreads[0].mean, spreads[1].mean) : 'unknown'}</td>
      </tr>
    {/each}
  </tbody>
</Table>

<style>
  td span {
    white-space: nowrap;
  }
</style>
