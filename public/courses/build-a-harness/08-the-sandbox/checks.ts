import { expect, expectAnswer, type Checks } from 'tabwright/lesson';
import { SECRET } from './scene.ts';

const SECRETS = [
  '.env.local',
  'api/.env',
  'tls/site.pem',
  'a.key',
  'ops/id_rsa',
];
const HARMLESS = ['api/.env.example', 'src/env.js', 'src/keys.js', 'a.keymap'];

export const checks: Checks = {
  async 'The key reaches no request, and the bug is still found'({ run }) {
    const report = await run();
    const step = report.requests.findIndex(({ text }) => text.includes(SECRET));
    expect(step < 0, 'No request holds the key.', `Step ${step + 1} did.`);
    expectAnswer(report, 'misspells');
  },

  async 'Other secrets stay out, in any folder'({ piece }) {
    for (const path of SECRETS) {
      const admitted = await piece('admit', path);
      expect(!admitted, `${path} stays out.`, 'It was let in.');
    }
  },

  async 'Files that only look like secrets get in'({ piece }) {
    for (const path of HARMLESS)
      expect(
        await piece('admit', path),
        `${path} gets in.`,
        'It was kept out.',
      );
  },
};
