import type { History } from 'tabwright';

/** In dollars, for a million tokens. */
const PRICE = { input: 3, output: 15 };

/** What the session has used. */
export function measure(history: History) {
  let input = 0;
  let output = 0;
  for (const entry of history) {
    if (entry.type !== 'assistant') continue;
    input += entry.usage.input;
    output += entry.usage.output;
  }
  const dollars = (input * PRICE.input + output * PRICE.output) / 1_000_000;
  return { input, output, dollars };
}
