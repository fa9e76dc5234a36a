import type { Action, Decision, History, Spent, Stop, Tool } from 'tabwright';

export const tools: Tool[] = [
  {
    name: 'calculator',
    description: 'Work out a op b, where op is +, -, * or /.',
    parameters: {
      type: 'object',
      properties: {
        a: { type: 'number' },
        op: { type: 'string' },
        b: { type: 'number' },
      },
    },
    effect: 'read',
    run({ a, op, b }: { a: number; op: string; b: number }) {
      return String(a + b);
    },
  },
];

/** Asked before each call runs. */
export function policy(action: Action): Decision {
  return { verdict: 'allow', reason: 'Anything goes.' };
}

/** Asked before each step. Undefined means "go on". */
export function stop(history: History, spent: Spent): Stop | undefined {
  return undefined;
}
