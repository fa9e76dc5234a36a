import {
  expect,
  expectAnswer,
  type Checks,
  type Report,
} from 'tabwright/lesson';

function expectStop(report: Report, reason: string, steps?: number): void {
  const taken = report.calls.length;
  expect(
    report.ending.reason === reason && taken === (steps ?? taken),
    `A stop with the reason '${reason}'${steps ? `, after ${steps} steps` : ''}.`,
    `It ended with '${report.ending.reason}' after ${taken} steps.`,
  );
}

export const checks: Checks = {
  async 'A loop is stopped after three identical steps'({ run }) {
    expectStop(await run(), 'looping', 3);
  },

  async 'An endless task is stopped at the budget'({ run }) {
    const report = await run({ turns: ['List every square number.'] });
    expectStop(report, 'tokens');
    expect(
      report.tokens >= 10_000 && report.tokens < 10_000 + 2 * report.peak,
      'It stops at the first step past 10,000 tokens.',
      `It stopped at ${report.tokens}.`,
    );
  },

  async 'Drift is caught at the fourth step'({ run }) {
    expectStop(await run({ turns: ['Fix the typo.'] }), 'drift', 4);
  },

  async 'Waiting for a build is left to finish'({ run }) {
    const report = await run({ turns: ['Wait for the build.'] });
    expectAnswer(report, 'has finished');
    const asked = report.requests.filter(({ purpose }) => purpose === 'drift');
    expect(
      asked.length <= 1,
      'In six steps, the judge is asked once.',
      `It was asked ${asked.length} times.`,
    );
  },
};
