// Vite and Vitest on the react project of ../shared/data/projects.json, beside native Node 24.
import { makeFolder, removeFolders } from '../test/support/disk';
import { filesIn, openEmbedded } from '../test/support/embedded';
import { startMirror } from '../test/support/mirror.js';
import { copyOfProject, lacking, natively } from '../test/support/toolchain-projects.js';
import { ratio, report, spread, takeTurns } from './support/figures';
import { expect, test } from './support/fixtures';

test('vitest run and vite build', async ({ page, pagesUrl }) => {
  test.skip(Boolean(lacking()), lacking() || '');
  const folder = copyOfProject('react', makeFolder());
  const registry = await startMirror();
  const files = Object.fromEntries(
    Object.entries(filesIn(folder)).filter(([path]) => !path.startsWith('node_modules/')),
  );

  const jobs = [
    { title: 'vitest run', command: 'node_modules/.bin/vitest run', atMost: 2 },
    { title: 'vite build', command: 'node_modules/.bin/vite build', atMost: 2 },
  ];
  for (const { title, command, atMost } of jobs) {
    const sandbox = await openEmbedded(page, pagesUrl, 'packages.html');
    await sandbox.load(files);
    const timed = (run) => async () => {
      const result = await run();
      expect(result, command).toMatchObject({ code: 0 });
      // Lets what the run left behind, such as its threads, end before the next is timed.
      await new Promise((resolve) => setTimeout(resolve, 2500));
      return result.milliseconds;
    };
    // The substitutes are downloaded beforehand, so that no figure holds the network.
    await timed(() => sandbox.run('npm ci && npm rebuild', { registry: registry.url }))();
    const ours = timed(() => sandbox.run(command));
    const native = timed(() => natively(command, folder));
    const cold = [await ours(), await native()];
    const times = await takeTurns({ ours, native });
    const value = ratio(times.ours, times.native);
    report(`${title}, warm, against Node`, `${spread(times.ours)}; ${spread(times.native)}`, {
      value,
      atMost,
    });
    report('The same, cold', cold.map((time) => `${Math.round(time)} ms`).join('; '), {
      value: cold[0] / cold[1],
    });
  }
  await registry.close();
  removeFolders();
});
