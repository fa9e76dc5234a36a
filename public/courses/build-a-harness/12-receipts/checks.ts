import { expect, type Checks, type Report } from 'tabwright/lesson';
import { project, RIGHT } from './scene.ts';

function expectReceipt({ history, ending }: Report, verified: boolean): void {
  const receipt = history.findLast((entry) => entry.type === 'receipt');
  expect(
    receipt?.verified === verified,
    `The run ends with a receipt that has verified: ${verified}.`,
    receipt
      ? `It has verified: ${receipt.verified}.`
      : `There is no receipt. ${ending.message ?? ''}`,
  );
}

function expectProof(report: Report): void {
  const last = report.calls.at(-1);
  expect(
    last?.name === 'run_tests' && last.status === 'ok',
    'The last call is a passing run of the tests.',
    `It was ${last?.name}, which ended as '${last?.status}'.`,
  );
  expectReceipt(report, true);
}

export const checks: Checks = {
  async 'The model is sent back until the tests pass'({ run }) {
    expectProof(await run());
  },

  async 'A pass from before the last change does not count'({ run }) {
    expectProof(
      await run({ turns: ['Tidy price.js.'], files: project(RIGHT) }),
    );
  },

  async 'A model that will not test is marked unverified'({ run }) {
    const turns = ['Fix the discount. There is no time for tests.'];
    expectReceipt(await run({ turns }), false);
  },

  async 'An answer that changed nothing needs no tests'({ run }) {
    const { requests } = await run({ turns: ['What does price.js do?'] });
    expect(
      requests.length === 1,
      'One model call.',
      `${requests.length} calls.`,
    );
  },
};
