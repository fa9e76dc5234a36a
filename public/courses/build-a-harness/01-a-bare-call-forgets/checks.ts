import { expectAnswer, type Checks } from 'tabwright/lesson';

const ASK = 'What is my name?';

export const checks: Checks = {
  async 'The model knows the name one message later'({ run }) {
    expectAnswer(await run(), 'You are Ada');
  },

  async 'It still knows after some small talk'({ run }) {
    const turns = ['My name is Alan.', 'I like tea.', 'It is raining.', ASK];
    expectAnswer(await run({ turns }), 'You are Alan');
  },

  async 'A correction comes after what it corrects'({ run }) {
    const turns = ['My name is Grase.', 'Sorry. My name is Grace.', ASK];
    expectAnswer(await run({ turns }), 'You are Grace');
  },
};
