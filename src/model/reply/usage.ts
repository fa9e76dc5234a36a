import { asCount, asObject, asObjects, isObject } from '../json';
import type { JsonObject, Usage } from '../model';

/** The token counts in a chunk, wherever its server puts them. */
export function usageOf(chunk: JsonObject): Usage | undefined {
  const usage = [chunk.usage, asObjects(chunk.choices)[0]?.usage, asObject(chunk.x_groq).usage].find(
    isObject,
  );
  const timings = asObject(chunk.timings);
  const cached = asCount(
    asObject(usage?.prompt_tokens_details).cached_tokens ??
      usage?.prompt_cache_hit_tokens ??
      usage?.num_cached_tokens ??
      usage?.cached_tokens ??
      timings.cache_n,
  );
  const input =
    asCount(usage?.prompt_tokens) ?? (asCount(timings.prompt_n) ?? 0) + (asCount(timings.cache_n) ?? 0);
  // No request is empty: a zero is a placeholder from a server that does not count.
  if (input === 0) return undefined;
  const output = asCount(usage?.completion_tokens ?? timings.predicted_n) ?? 0;
  return { input, output, ...(cached !== undefined && { cached }) };
}
