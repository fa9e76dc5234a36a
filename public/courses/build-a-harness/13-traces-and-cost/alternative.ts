import type { Pieces } from 'tabwright';

export const measure: Pieces['measure'] = (history) =>
  history
    .flatMap((entry) => ('usage' in entry ? [entry.usage] : []))
    .reduce<Record<string, number>>(
      (sum, { input, output }) => ({
        input: sum.input + input,
        output: sum.output + output,
        dollars: sum.dollars + input * 3e-6 + output * 15e-6,
      }),
      { input: 0, output: 0, dollars: 0 },
    );
