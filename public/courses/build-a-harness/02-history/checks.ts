import { expect, expectAnswer, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'The model can refer to what it said'({ run }) {
    expectAnswer(await run(), 'cache-kit');
  },

  async 'The two sides take turns, as they did'({ run }) {
    const { requests } = await run({
      turns: [
        'Suggest names for a cache.',
        'Suggest names for a parser.',
        'Use the second one.',
      ],
    });
    const roles = requests.at(-1)?.messages.map(({ role }) => role) ?? [];
    const wanted = 'user, assistant, user, assistant, user';
    expect(
      roles.join(', ') === wanted,
      `The third request holds: ${wanted}.`,
      `It held: ${roles.join(', ') || 'nothing'}.`,
    );
  },
};
