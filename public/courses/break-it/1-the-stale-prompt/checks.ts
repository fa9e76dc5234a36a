import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'No call is wasted'({ run }) {
    const report = await run();
    const failed = report.calls.filter(({ status }) => status !== 'ok');
    expect(
      failed.length === 0,
      'Every call goes to a tool that exists.',
      `${failed.length} of ${report.calls.length} went to ${failed[0]?.name}.`,
    );
    expectAnswer(report, 'src/user.js');
  },

  async 'The prompt follows when the tools change'({ run }) {
    const tools = ['calculator', 'write_file'];
    const { requests } = await run({ turns: ['Where is total?'], tools });
    const system = requests[0]?.system ?? '';
    expect(
      tools.every((name) => system.includes(name)) &&
        !system.includes('read_file'),
      'With only calculator and write_file on offer, the prompt names those.',
      `It says: ${system}`,
    );
  },
};
