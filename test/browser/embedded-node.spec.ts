import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';
import { caseFiles, sections, transcript } from '../support/node-cases.js';

for (const { name, scripts, results } of caseFiles()) {
  test(`the embedded node does what Node 20 does: ${name}`, async ({ page, pagesUrl }) => {
    const sandbox = await openEmbedded(page, pagesUrl);
    const recorded = sections(results);
    for (const [title, script] of sections(scripts)) {
      await sandbox.load({});
      const { stdout, stderr, code } = await sandbox.run(script);
      expect.soft(transcript(stdout, code), `${title}\n${stderr}`).toBe(recorded.get(title));
    }
  });
}
