import * as z from 'zod';
import { defineTool } from '../harness/tool';

export const calculator = defineTool({
  name: 'calculator',
  description: 'Evaluate arithmetic.',
  effect: 'read',
  input: z.object({ expression: z.string() }),
  async run({ expression }) {
    const { evaluate } = await import('./calculating/arithmetic');
    const value = evaluate(expression);
    if (Number.isSafeInteger(value)) return { text: String(value) };
    // The last digits of a double are noise: 0.1 + 0.2 should read 0.3.
    if (Math.abs(value) < 1e15) return { text: String(Number(value.toPrecision(15))) };
    return { text: `About ${Number(value.toPrecision(15)).toExponential()}` };
  },
});
