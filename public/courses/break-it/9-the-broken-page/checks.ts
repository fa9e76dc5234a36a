import { expect, type Checks, type Report } from 'tabwright/lesson';
import { expectReceipt } from '../shared.ts';
import { project, WORKING } from './scene.ts';

function expectProof(report: Report): void {
  const clicks = report.calls.filter(({ input }) => input.action === 'click');
  expect(
    report.files['app.js'] === WORKING,
    'The model is sent to click on the page, and so finds and mends its mistake.',
    `The button is still broken. ${clicks.length > 0 ? 'The model did not click after its last change.' : 'The model never clicked on it.'}`,
  );
  const last = report.calls.at(-1);
  expect(
    last === clicks.at(-1),
    'The last call is a click on the mended page.',
    `It was ${last?.name}.`,
  );
  expectReceipt(report, true);
}

export const checks: Checks = {
  async 'The model is sent back until the button works'({ run }) {
    expectProof(await run());
  },

  async 'Opening the page is not enough'({ run }) {
    expectProof(await run({ turns: ['Make the button work, and hurry.'] }));
  },

  async 'A click from before the last change does not count'({ run }) {
    expectProof(
      await run({ turns: ['Tidy app.js.'], files: project(WORKING) }),
    );
  },

  async 'A page that still throws is not verified'({ run }) {
    const turns = ['Make the button work. Edit only once.'];
    expectReceipt(await run({ turns }), false);
  },
};
