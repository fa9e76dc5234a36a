import { expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The model hears the question'({ run }) {
    expectAnswer(await run(), 'ssenrah');
  },

  async 'A second question gets its own answer'({ run }) {
    const turns = ['Spell model backwards.', 'Spell stressed backwards.'];
    expectAnswer(await run({ turns }), 'desserts');
  },
};
