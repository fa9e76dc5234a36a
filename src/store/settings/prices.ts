import { DEFAULT_PRICES, Prices } from '../../harness/trace/cost';

const KEY = 'tabwright.prices';

/** The list prices, with the user's own over them. */
export function loadPrices(): Prices {
  try {
    return { ...DEFAULT_PRICES, ...Prices.parse(JSON.parse(localStorage.getItem(KEY) ?? '{}')) };
  } catch {
    // Storage is blocked, or holds something else.
    return DEFAULT_PRICES;
  }
}

/** Keeps only what differs from the list, so that a later release's list prices get through. */
export function savePrices(prices: Prices): void {
  const own = Object.entries(Prices.parse(prices)).filter(
    ([name, price]) => JSON.stringify(price) !== JSON.stringify(DEFAULT_PRICES[name]),
  );
  localStorage.setItem(KEY, JSON.stringify(Object.fromEntries(own)));
}
