import type { Pieces, Tool } from 'tabwright';

const OPERATORS = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
]);

const calculator: Tool = {
  name: 'calculator',
  description: 'Arithmetic on two numbers.',
  parameters: { type: 'object' },
  effect: 'read',
  async run(input) {
    const operator = OPERATORS.get(input.op);
    if (!operator) throw new RangeError('No such operator.');
    return `${operator(input.a, input.b)}`;
  },
};

export const tools = [calculator];

export const policy: Pieces['policy'] = ({ effect }) => ({
  verdict: effect === 'read' ? 'allow' : effect === 'edit' ? 'ask' : 'deny',
  reason: `Its effect is ${effect}.`,
});

export const stop: Pieces['stop'] = (_, { steps }) =>
  steps < 8 ? undefined : { type: 'stop', reason: 'steps' };
