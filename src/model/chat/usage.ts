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
  const cacheWrite = asCount(
    asObject(usage?.prompt_tokens_details).cache_write_tokens ?? usage?.cache_creation_input_tokens,
  );
  return {
    input,
    ...outputOf(usage ?? {}, input, asCount(usage?.completion_tokens ?? timings.predicted_n) ?? 0),
    ...(cached !== undefined && { cached }),
    ...(cacheWrite && { cacheWrite }),
  };
}

/** Gemini and xAI leave reasoning out of `completion_tokens`. xAI lists it; with Gemini only the total shows it. */
function outputOf(
  usage: JsonObject,
  input: number,
  completion: number,
): Pick<Usage, 'output' | 'extraReasoning'> {
  const leftOut = Math.max((asCount(usage.total_tokens) ?? 0) - input - completion, 0);
  const isListed = leftOut > 0 && leftOut === asObject(usage.completion_tokens_details).reasoning_tokens;
  return isListed ? { output: completion, extraReasoning: leftOut } : { output: completion + leftOut };
}
