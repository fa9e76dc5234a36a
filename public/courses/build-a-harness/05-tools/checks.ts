import type { Decision } from 'tabwright';
import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

const WRITE = ['Write "hello" to greeting.txt.'];

export const checks: Checks = {
  async 'The calculator works, and nobody is asked about it'({ run }) {
    const turns = ['What is 48271 * 3917?', 'What is 9 - 2?', 'What is 9 / 2?'];
    const report = await run({ turns });
    const results = report.calls.map(({ text }) => text).join(', ');
    const wanted = '189077507, 7, 4.5';
    expect(
      results === wanted,
      `The results ${wanted}.`,
      `They were ${results}.`,
    );
    expectAnswer(report, '4.5');
  },

  async 'An unknown operator is an error for the model to read'({ run }) {
    const [call] = (await run({ turns: ['What is 2 ^ 8?'] })).calls;
    expect(
      call?.status === 'error',
      'The call with ^ ends in an error.',
      `Its result was “${call?.text}”.`,
    );
  },

  async 'A file is written only if the user agrees'({ run }) {
    const refused = await run({ turns: WRITE, approve: false });
    expect(
      !('greeting.txt' in refused.files),
      'No greeting.txt, as the user says no.',
      'It was written.',
    );
    const agreed = await run({ turns: WRITE, approve: true });
    expect(
      'greeting.txt' in agreed.files,
      'greeting.txt is written once the user says yes.',
      `The result was: ${agreed.calls[0]?.text}`,
    );
  },

  async 'Every effect but reading is held back, even a new one'({ piece }) {
    for (const effect of ['command', 'external', 'something-new']) {
      const decision = await piece('policy', { tool: 'other', effect });
      expect(
        (decision as Decision).verdict !== 'allow',
        `The policy does not allow an action whose effect is '${effect}'.`,
        'It allowed it.',
      );
    }
  },

  async 'An endless task ends after 8 steps'({ run }) {
    const turns = ['Double 1 until it is odd.'];
    const { requests, ending } = await run({ turns });
    expect(
      requests.length === 8 && ending.reason === 'steps',
      "8 calls to the model, then a stop with the reason 'steps'.",
      `${requests.length} calls, then '${ending.reason}'.`,
    );
  },
};
