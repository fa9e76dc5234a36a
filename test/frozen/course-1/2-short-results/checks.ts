import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The end is kept'({ run }) {
    expectAnswer(await run(), '500');
  },
  async 'No more than 100 characters are kept'({ piece }) {
    const kept = String(await piece('clamp', { text: 'x'.repeat(900) }, 4000));
    expect(kept.length <= 100, '100 characters at most.', `${kept.length} characters.`);
  },
};
