<script lang="ts">
  import { untrack } from 'svelte';
  import { CACHE_WRITE_RATE, DEFAULT_PRICES, priceOf, Prices, type Price } from '../../harness/trace/cost';
  import { flatten, type Span } from '../../harness/trace/spans';
  import { loadPrices, savePrices } from '../../store/settings/prices';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { attempt } from '../kit/toast.svelte';

  interface Props {
    runs: Span[];
    prices: Prices;
    onchange: (prices: Prices) => void;
    onclose: () => void;
  }

  let { runs, prices, onchange, onclose }: Props = $props();

  const COLUMNS = [
    ['input', 'Input'],
    ['cached', 'Cached'],
    ['cacheWrite', 'Cache write'],
    ['output', 'Output'],
  ] as const;

  /** An emptied number field gives null. */
  type Row = { name: string } & { [Key in keyof Price]?: number | null };

  /** This session's models come first, priced or not. */
  function rowsFor(table: Prices): Row[] {
    const used = flatten(runs).flatMap((span) =>
      span.kind === 'chat' && !span.request.model.local ? span.request.model.name : [],
    );
    return [...new Set([...used, ...Object.keys(table)])].map((name) => ({ name, ...priceOf(name, table) }));
  }

  const form = $props.id();
  let rows = $state(untrack(() => rowsFor(prices)));

  const isFilled = (row: Row): boolean => COLUMNS.some(([key]) => row[key] != null);

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const filled = rows
      .filter(isFilled)
      .map(({ name, input, output, cached, cacheWrite }) => [
        name.trim(),
        { input, output, cached: cached ?? undefined, cacheWrite: cacheWrite ?? undefined },
      ]);
    if (!(await attempt(() => savePrices(Prices.parse(Object.fromEntries(filled)))))) return;
    onchange(loadPrices());
    onclose();
  }
</script>

<Dialog title="Prices" size="lg" {onclose}>
  <form id={form} class="stack" onsubmit={save}>
    <p class="muted small">
      US dollars for a million tokens, kept in this browser. List prices go out of date, so check yours. A
      local model costs nothing. Left empty, a cache write costs {CACHE_WRITE_RATE} times the input.
    </p>
    <div class="row">
      <Button size="sm" onclick={() => rows.unshift({ name: '' })}>Add a model</Button>
      <Button size="sm" variant="ghost" onclick={() => (rows = rowsFor(DEFAULT_PRICES))}>
        Reset to list prices
      </Button>
    </div>
    <div class="scroller">
      <table>
        <thead>
          <tr>
            <th scope="col">Model</th>
            {#each COLUMNS as [key, heading] (key)}<th scope="col" class="price">{heading}</th>{/each}
          </tr>
        </thead>
        <tbody>
          {#each rows as row (row)}
            <tr>
              <td>
                <input
                  aria-label="Model name"
                  spellcheck="false"
                  required={isFilled(row)}
                  bind:value={row.name}
                />
              </td>
              {#each COLUMNS as [key, heading] (key)}
                <td>
                  <input
                    type="number"
                    min="0"
                    step="any"
                    aria-label="{heading} price of {row.name}"
                    required={(key === 'input' || key === 'output') && isFilled(row)}
                    bind:value={row[key]}
                  />
                </td>
              {/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  </form>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" type="submit" {form}>Save</Button>
  {/snippet}
</Dialog>

<style>
  .scroller {
    overflow-x: auto;
  }
  table {
    min-width: 30rem;
    width: 100%;
    table-layout: fixed;
  }

  th,
  td {
    padding: 0.125rem;
    border: 0;
  }

  .price {
    width: 16%;
  }

  input {
    width: 100%;
    appearance: textfield;
  }
</style>
