import { browserStorage } from '../../../common/web-storage';
import { DEFAULT_PRICES, Prices } from '../../harness/trace/cost';

const KEY = 'tabwright.prices';

/** The list prices, with the user's own over them. */
export function loadPrices(): Prices {
  return { ...DEFAULT_PRICES, ...Prices.safeParse(browserStorage.get(KEY)).data };
}

/** Keeps only what differs from the list, so that a later release's list prices get through. */
export function savePrices(prices: Prices): void {
  const own = Object.entries(Prices.parse(prices)).filter(
    ([name, price]) => JSON.stringify(price) !== JSON.stringify(DEFAULT_PRICES[name]),
  );
  if (!browserStorage.set(KEY, Object.fromEntries(own)))
    throw new Error(
      "This browser's storage is blocked or full, so these prices will be gone after a reload.",
    );
}
