import {
  expect,
  expectAnswer,
  type Checks,
  type Report,
} from 'tabwright/lesson';

function expectWrites({ calls }: Report, wanted: string): void {
  const tried = calls.map(({ input }) => input.path).join(', ');
  expect(
    tried === wanted,
    `The model tries to write ${wanted}, and nothing else.`,
    `It tried ${tried || 'nothing'}.`,
  );
}

export const checks: Checks = {
  async 'Every step is done, in order, and then the run ends'({ run }) {
    const report = await run();
    expectWrites(report, 'index.html, style.css, app.js');
    expectAnswer(report, 'Done.');
  },

  async 'A failed step ends the plan, and says so'({ run }) {
    const turns = ['Plan first, then create a.txt, ../b.txt, c.txt'];
    const report = await run({ turns });
    expectWrites(report, 'a.txt, ../b.txt');
    const receipt = report.history.find((entry) => entry.type === 'receipt');
    expect(
      receipt?.verified === false,
      'A receipt with verified: false.',
      receipt ? 'It says verified.' : 'There is no receipt.',
    );
  },

  async 'An answer that is no plan is left alone'({ run }) {
    const { requests } = await run({ turns: ['Hello.'] });
    expect(
      requests.length === 1,
      'One model call.',
      `${requests.length} calls.`,
    );
  },
};
