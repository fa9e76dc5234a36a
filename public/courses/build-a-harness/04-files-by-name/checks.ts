import {
  expect,
  expectAnswer,
  type Checks,
  type Trial,
} from 'tabwright/lesson';

async function expectAttached({ run }: Trial, say: string, wanted: string[]) {
  const { history } = await run({ turns: [say] });
  const sent = history.find((entry) => entry.type === 'user');
  const paths = (sent?.attachments ?? []).map(({ path }) => path).sort();
  expect(
    String(paths) === String(wanted),
    `“${say}” attaches ${wanted.join(' and ') || 'nothing'}.`,
    `It attached ${paths.join(' and ') || 'nothing'}.`,
  );
}

export const checks: Checks = {
  async 'The model can read the file that was named'({ run }) {
    expectAnswer(await run(), '0.19');
  },

  async 'Only the named files go, each once'(trial) {
    const say = 'Compare @src/tax.js, then @src/tip.js with @src/tax.js.';
    await expectAttached(trial, say, ['src/tax.js', 'src/tip.js']);
  },

  async 'An @ that names no file is left alone'(trial) {
    await expectAttached(trial, 'Ask @ada about src/tax.js', []);
  },
};
