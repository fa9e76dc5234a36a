import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The fact is found'({ run }) {
    expectAnswer(await run(), '45 seconds');
  },

  async "The files stay out of the main agent's window"({ run }) {
    const report = await run({ turns: ['What is the quota?'] });
    const own = report.requests.filter(({ subagent }) => !subagent);
    expect(
      !own.some(({ text }) => text.includes('The team met')),
      'The main agent is sent an answer, not the files.',
      `It was sent their text, in a request of ${report.peak} tokens.`,
    );
    expectAnswer(report, '900 calls');
  },

  async 'A subagent that runs out of steps is a failed call'({ run }) {
    const [call] = (await run({ settings: { maxSteps: 2 } })).calls;
    expect(
      call?.status === 'error',
      'The call to investigate ends in an error.',
      `It passed for a success: “${call?.text.slice(0, 80)}”`,
    );
  },
};
