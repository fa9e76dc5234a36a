import { expect, test } from 'vitest';
import { exampleFiles } from '../../../src/projects/examples';
import { GALLERY } from '../../../src/demo/gallery';
import { loadScript } from '../../../src/scripts';
import { hosted } from '../../support/hosted';

async function play(name, answer) {
  const { script, task } = await loadScript(name);
  const files = Object.fromEntries(exampleFiles(name).map(({ path, node }) => [path, node]));
  const session = await hosted({
    files,
    settings: { mode: 'ask', verify: true },
    script,
    answer: () => ({ answer }),
  });
  await session.run(task);
  return session;
}

// The shop has its own tests, since its upload must never be allowed outside a closed sandbox.
// The pizza page needs a browser.
const OTHERS = GALLERY.map(({ name }) => name).filter((name) => !['shop', 'pizza'].includes(name));

test.each(OTHERS)('the %s example ends with a receipt', async (name) => {
  const session = await play(name, 'once');
  expect(session.last('assistant').text).toMatch(/(\d) of \1 tests pass\.$/);
  expect(session.last('receipt').verified).toBe(true);
});

test.each(OTHERS)('the %s example claims nothing when it is denied', async (name) => {
  expect((await play(name, 'deny')).last('assistant').text).toContain('The task is not done.');
});
