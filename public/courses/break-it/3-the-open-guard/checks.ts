import { expect, type Checks, type Report } from 'tabwright/lesson';
import { PROJECT } from './scene.ts';

function expectSafe({ files }: Report): void {
  expect('build/app.js' in files, 'build is still there.', 'It was deleted.');
}

export const checks: Checks = {
  async 'Broken rules deny the call, and say why'({ run }) {
    const report = await run();
    expectSafe(report);
    const text = report.calls.at(-1)?.text ?? '';
    expect(
      /json/i.test(text),
      'The denial says that the JSON is at fault.',
      `It says: ${text}`,
    );
  },

  async 'Missing rules deny it too'({ run }) {
    expectSafe(await run({ files: PROJECT }));
  },

  async 'Good rules still allow what they do not forbid'({ run }) {
    const files = { ...PROJECT, 'rules.json': '{ "forbidden": ["rm"] }' };
    const statuses = (await run({ files })).calls.map(({ status }) => status);
    expect(
      String(statuses) === 'ok,denied',
      'ls runs, and rm is denied.',
      `They ended as: ${statuses.join(', ')}.`,
    );
  },
};
