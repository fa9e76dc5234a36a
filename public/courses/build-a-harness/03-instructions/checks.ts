import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The model follows AGENTS.md'({ run }) {
    expectAnswer(await run(), 'make check');
  },

  async 'A folder can have rules of its own'({ run }) {
    const report = await run({
      turns: ['How do I run the tests in server/?'],
      files: {
        'AGENTS.md': 'Run the tests with `just test`.\n',
        'server/AGENTS.md': 'Run the tests with `cargo test`.\n',
      },
    });
    expectAnswer(report, 'cargo test');
  },

  async 'A project without one still gets a clean prompt'({ run }) {
    const system = (await run({ files: {} })).requests[0]?.system ?? '';
    expect(
      system !== '' && !/undefined|make check/.test(system),
      'A system prompt with nothing about any AGENTS.md in it.',
      `It was: “${system}”`,
    );
  },
};
