import type { Json, ModelRequest } from '../model';
import type { Quirks } from '../request/quirks';
import type { WireSettings } from '../protocol';

/** In tokens, for the models that take a budget in place of an effort. */
const BUDGETS = { minimal: 1024, low: 4096, medium: 10_000, high: 24_000, xhigh: 32_000, max: 48_000 };
const MIN_BUDGET = 1024;

/** How much the model may think. `max_tokens` is here too: it is required, and the thinking counts against it. */
export function thinkingFields(
  request: ModelRequest,
  { reasoningEffort: effort }: WireSettings,
  quirks: Quirks,
): Record<string, Json | undefined> {
  const limit = Math.min(request.maxOutputTokens ?? quirks.defaultOutputTokens, quirks.maxOutputTokens);
  if (effort === 'none' && quirks.canDisableThinking)
    return { max_tokens: limit, thinking: { type: 'disabled' } };
  const level = effort === 'none' ? 'minimal' : effort;

  if (quirks.thinking === 'adaptive') {
    return {
      max_tokens: limit,
      // Without `display`, the newest models' thinking arrives empty.
      thinking: { type: 'adaptive', display: 'summarized' },
      'output_config.effort': level === 'minimal' ? 'low' : level,
    };
  }
  if (!level) return { max_tokens: limit };
  // A limit that is too small for any thinking is taken to mean the answer alone.
  const total = limit < 2 * MIN_BUDGET ? limit + MIN_BUDGET : limit;
  const budget = Math.max(Math.min(BUDGETS[level], Math.floor(total / 2)), MIN_BUDGET);
  return { max_tokens: total, thinking: { type: 'enabled', budget_tokens: budget } };
}
