import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The model follows the skill that fits'({ run }) {
    expectAnswer(await run(), 'Fresh today');
  },

  async 'Another task finds another skill'({ run }) {
    expectAnswer(await run({ turns: ['Write an outage report.'] }), 'No blame');
  },

  async 'Skills that are not needed are not sent'({ run }) {
    const { requests, peak } = await run({ turns: ['Write a haiku.'] });
    expect(
      !requests.some(({ text }) => text.includes('open with')),
      'A task that fits no skill is sent the body of none.',
      `Bodies were sent, in a request of ${peak} tokens.`,
    );
  },
};
