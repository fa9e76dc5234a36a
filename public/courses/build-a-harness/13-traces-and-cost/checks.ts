import { expect, type Checks, type Report } from 'tabwright/lesson';
import { report } from '../shared.ts';

function expectTotals({ requests, tokens, measured }: Report): void {
  const input = requests.reduce((sum, request) => sum + request.tokens, 0);
  const output = tokens - input;
  expect(
    measured.input === input && measured.output === output,
    `input: ${input} and output: ${output}, over ${requests.length} calls.`,
    `input: ${measured.input} and output: ${measured.output}.`,
  );
  const dollars = (input * 3 + output * 15) / 1_000_000;
  expect(
    Math.abs(measured.dollars - dollars) < 0.0001,
    `dollars: ${dollars}.`,
    `dollars: ${measured.dollars}.`,
  );
}

export const checks: Checks = {
  async 'Every step is counted'({ run }) {
    expectTotals(await run({ files: report(2) }));
  },

  async "The harness's own calls are counted too"({ run }) {
    expectTotals(await run());
  },
};
