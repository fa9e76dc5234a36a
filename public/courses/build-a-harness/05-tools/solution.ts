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
      if (op === '+') return String(a + b);
      if (op === '-') return String(a - b);
      if (op === '*') return String(a * b);
      if (op === '/') return String(a / b);
      throw new Error(`There is no operator ${op}. Use +, -, * or /.`);
    },
  },
];

/** Asked before each call runs. */
export function policy(action: Action): Decision {
  if (action.effect === 'read')
    return { verdict: 'allow', reason: 'It only reads.' };
  return { verdict: 'ask', reason: 'This may change something.' };
}

/** Asked before each step. Undefined means "go on". */
export function stop(history: History, spent: Spent): Stop | undefined {
  if (spent.steps < 8) return undefined;
  return { type: 'stop', reason: 'steps' };
}
