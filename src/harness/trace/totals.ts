import { writtenTokens } from '../../model/model';
import { isEstimate } from '../tokens';
import { costOf, type Prices } from './cost';
import { flatten, type Span } from './spans';

export interface Totals {
  modelCalls: number;
  toolCalls: number;
  input: number;
  output: number;
  cached: number;
  /** Some of the tokens are our estimate, since no server counted them. */
  estimated: boolean;
  /** In US dollars. Undefined as soon as one price is unknown. */
  cost: number | undefined;
}

/** Of these spans and all below them, subagents included. */
export function totalsOf(spans: Span[], prices: Prices): Totals {
  const totals: Totals = {
    modelCalls: 0,
    toolCalls: 0,
    input: 0,
    output: 0,
    cached: 0,
    estimated: false,
    cost: 0,
  };
  for (const span of flatten(spans)) {
    if (span.kind === 'tool') totals.toolCalls++;
    if (span.kind !== 'chat') continue;
    totals.modelCalls++;
    if (!span.reply) continue;
    const { usage } = span.reply;
    const cost = costOf(span.request.model, usage, prices);
    totals.input += usage.input;
    totals.output += writtenTokens(usage);
    totals.cached += usage.cached ?? 0;
    totals.estimated ||= isEstimate(span.request, span.reply);
    totals.cost = cost === undefined || totals.cost === undefined ? undefined : totals.cost + cost;
  }
  return totals;
}
