import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from './browser';
import { publishedReleases, startRegistry } from './registry';

/** Drives test/pages/embedded.html. */
export async function openEmbedded(page, pagesUrl, name = 'embedded.html') {
  await page.goto(`${pagesUrl}${name}`);
  return {
    // As one string, which Playwright passes far faster than an object with many keys.
    load: (files) => page.evaluate((json) => window.load(JSON.parse(json)), JSON.stringify(files)),
    run: (command, options?) => page.evaluate(([line, given]) => window.run(line, given), [command, options]),
    /** Each file touched since the last call, as base64, or null if it is gone. */
    changedFiles: () =>
      page.evaluate(async () => {
        const changes = await (await window.ready).files.takeChanges();
        const files = changes.filter(({ node }) => !node || node.kind === 'file');
        return Object.fromEntries(files.map(({ path, node }) => [path, node && node.bytes.toBase64()]));
      }),
  };
}

/** The embedded runtime, after it has installed these packages from a loopback registry, which is then shut. */
export async function withInstalled(page, pagesUrl, specs, files) {
  const registry = await startRegistry(publishedReleases(specs));
  const sandbox = await openEmbedded(page, pagesUrl, 'packages.html');
  const run = (command) => sandbox.run(command, { registry: registry.url });
  await sandbox.load(files);
  const installed = await run(`npm install ${specs.join(' ')}`).finally(registry.close);
  expect(installed.code, installed.stderr).toBe(0);
  return run;
}

/** A folder on disk, in the form that `load` takes. */
export function filesIn(folder) {
  const files = {};
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isSymbolicLink()) files[relative(folder, path)] = { link: readlinkSync(path) };
    if (!entry.isFile()) continue;
    files[relative(folder, path)] = {
      base64: readFileSync(path, 'base64'),
      executable: (statSync(path).mode & 0o100) > 0,
    };
  }
  return files;
}
