import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'Each front end saves, and nothing is saved twice'({ run }) {
    const { saved } = await run({
      turns: ['Add milk.', { say: 'Add tea.', from: 'script' }],
    });
    const messages = saved.flatMap(({ entry }) =>
      entry.type === 'user' ? [entry.text] : [],
    );
    expect(
      messages.join(' ') === 'Add milk. Add tea.',
      'The store holds both messages, once each.',
      `It holds: ${messages.join(' ') || 'none'}`,
    );
  },

  async 'The session goes on after a crash'({ run }) {
    expectAnswer(await run(), 'eggs');
  },

  async 'The cut-off call is neither repeated nor called a success'({ run }) {
    const { files, history } = await run();
    expect(
      files['list.txt'] === 'milk\neggs\n',
      'The list reads: milk, eggs.',
      `It reads: ${files['list.txt'].trim().split('\n').join(', ')}.`,
    );
    const cut = history.filter(
      (entry) => entry.type === 'result' && entry.status === 'interrupted',
    );
    expect(
      cut.length === 1,
      "One result has the status 'interrupted'.",
      `${cut.length} have.`,
    );
  },
};
