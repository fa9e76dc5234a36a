import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

const later = (say: string) => ({ say, newSession: true });
const ASK = later('What do you know about staging?');

export const checks: Checks = {
  async 'A later session finds the note'({ run }) {
    expectAnswer(await run(), '5433');
  },

  async 'The newest note comes first'({ run }) {
    const turns = [
      'Remember: Staging uses port 5433',
      later('Remember: Staging has moved to port 6000'),
      ASK,
    ];
    expectAnswer(await run({ turns }), '6000');
  },

  async 'Only matching notes come back, three at most'({ run }) {
    const facts = [1, 2, 3, 4, 5].map((n) => `Staging has fact ${n}`);
    const turns = [`Remember: ${facts.join('; ')}; Lunch is at noon`, ASK];
    const found = (await run({ turns })).calls.at(-1)?.text ?? '';
    expect(
      found.match(/has fact/g)?.length === 3 && !found.includes('Lunch'),
      'Three notes about staging, and none about lunch.',
      `The search returned: ${found}`,
    );
  },
};
