import { expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The model knows the year'({ run }) {
    expectAnswer(await run(), String(new Date().getFullYear()));
  },
};
