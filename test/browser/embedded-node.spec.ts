import { readFileSync } from 'node:fs';
import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';
import { caseFiles, sections, transcript } from '../support/node-cases.js';

for (const { name, scripts, results } of caseFiles()) {
  test(`the embedded node does what Node does: ${name}`, async ({ page, pagesUrl }) => {
    const sandbox = await openEmbedded(page, pagesUrl);
    const recorded = sections(results);
    for (const [title, script] of sections(scripts)) {
      await sandbox.load({});
      const { stdout, stderr, code } = await sandbox.run(script);
      expect.soft(transcript(stdout, code), `${title}\n${stderr}`).toBe(recorded.get(title));
    }
  });
}

test("every name that Node 24's modules export can be imported, if only to say that it is missing", async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({ 'names.json': readFileSync('test/node-cases/names.json', 'utf8') });
  const { stdout, stderr } =
    await sandbox.run(`node -e 'for (const [module, names] of Object.entries(require("./names.json"))) {
    const missing = names.split(" ").filter((name) => name && !(name in require("node:" + module)));
    if (missing.length > 0) console.log(module + ":", ...missing);
  }'`);
  expect(stdout + stderr).toBe('');
});
