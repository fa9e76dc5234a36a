import type { History } from 'tabwright';

/** In dollars, for a million tokens. */
const PRICE = { input: 3, output: 15 };

/** What the session has used. */
export function measure(history: History) {
  const last = history.findLast((entry) => entry.type === 'assistant');
  const { input = 0, output = 0 } = last?.usage ?? {};
  return { input, output, dollars: 0 };
}
