import * as z from 'zod';
import { writtenTokens, type Usage } from '../../model/model';
import type { EntryOf } from '../log/entry';
import { LIST_PRICES } from './list-prices';

const dollars = z.number().nonnegative();

/** In US dollars for a million tokens. Without a price of their own, cached tokens cost as much as others. */
export const Price = z.object({
  input: dollars,
  output: dollars,
  cached: dollars.optional(),
  cacheWrite: dollars.optional(),
});
export type Price = z.infer<typeof Price>;

/** By model name. */
export const Prices = z.record(z.string(), Price);
export type Prices = z.infer<typeof Prices>;

/** What Anthropic and OpenAI charge for writing to the cache, against plain input. */
export const CACHE_WRITE_RATE = 1.25;

export const DEFAULT_PRICES: Prices = LIST_PRICES;

type Model = EntryOf<'request'>['model'];

/** In US dollars. Undefined when the price is not known, which is never the same as free. */
export function costOf(model: Model, usage: Usage, prices: Prices): number | undefined {
  if (model.local || model.provider === 'scripted') return 0;
  const price = priceOf(model.name, prices);
  if (!price) return undefined;
  const cached = Math.min(usage.cached ?? 0, usage.input);
  const stored = Math.min(usage.cacheWrite ?? 0, usage.input - cached);
  const input =
    (usage.input - cached - stored) * price.input +
    cached * (price.cached ?? price.input) +
    stored * (price.cacheWrite ?? price.input * CACHE_WRITE_RATE);
  return (input + writtenTokens(usage) * price.output) / 1e6;
}

/** By the exact name, or else without its vendor and date. Never by prefix: `-mini` and `-pro` cost otherwise. */
export function priceOf(name: string, prices: Prices): Price | undefined {
  if (Object.hasOwn(prices, name)) return prices[name];
  const family = spelling(name.replace(/^.*\//, '').replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, ''));
  return Object.entries(prices).find(([known]) => spelling(known) === family)?.[1];
}

const spelling = (name: string): string => name.toLowerCase().replaceAll('.', '-');
