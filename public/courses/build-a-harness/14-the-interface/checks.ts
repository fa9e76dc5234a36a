import { expect, type Checks } from 'tabwright/lesson';

export const checks: Checks = {
  async 'Messages, results and answers appear in order'({ run }) {
    const { printed } = await run();
    let rest = printed;
    for (const words of [
      'Show me motto.txt',
      'bash',
      'It says: Nothing hidden',
      'Show me missing.txt',
      'error',
      'There is no such file',
    ]) {
      expect(
        rest.includes(words),
        `“${words}” comes next on the screen.`,
        `The screen shows: ${printed || 'nothing'}`,
      );
      rest = rest.slice(rest.indexOf(words) + words.length);
    }
  },

  async 'Summaries and long results stay off the screen'({ run }) {
    const { printed } = await run({ turns: ['Read part-1.md.'], window: 5000 });
    expect(
      !printed.includes('for the harness alone'),
      'No summary is printed.',
      'One was, as if it were an answer.',
    );
    expect(
      !printed.includes('The team met'),
      "No result's text is printed.",
      `${printed.length} characters were.`,
    );
  },

  async 'The model cannot send the terminal commands'({ run }) {
    const { printed } = await run({ turns: ['Show me sly.txt.'] });
    expect(
      printed.includes('now blank') && !printed.includes('\x1b'),
      'The answer is printed, without its escape character.',
      `The screen was sent: ${JSON.stringify(printed)}`,
    );
  },
};
