import { builtinModules, createRequire } from 'node:module';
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

test("every name that Node 20's modules export can be imported, if only to say that it is missing", async ({
  page,
  pagesUrl,
}) => {
  test.skip(
    !process.version.startsWith('v20.'),
    'The names are read from the running Node, which is not version 20.',
  );
  const require = createRequire(import.meta.url);
  // Not private names, nor the constants of modules that have nothing to use them with.
  const isPublic = (name) => !/^_|^[A-Z\d_]{4,}$|^(ALL|EOF)$/.test(name);
  const modules = [...builtinModules.filter(isPublic), 'test', 'test/reporters'].filter(
    (name) => !/^(constants|process|sys|wasi|punycode)$/.test(name),
  );
  const names = modules.map((name) => [name, Object.keys(require(`node:${name}`)).filter(isPublic)]);
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({ 'names.json': JSON.stringify(names) });
  const { stdout, stderr } =
    await sandbox.run(`node -e 'for (const [module, names] of require("./names.json")) {
    const missing = names.filter((name) => !(name in require("node:" + module)));
    if (missing.length > 0) console.log(module + ":", ...missing);
  }'`);
  expect(stdout + stderr).toBe('');
});
