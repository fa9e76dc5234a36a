import { expect } from './browser';

/** Starts the sandbox from these files, with these wheels and source archives installed. */
export async function loadWithPackages(sandbox, files, packages) {
  const downloads = packages.map(({ filename, bytes }) => [
    `downloads/${filename}`,
    { base64: bytes.toString('base64') },
  ]);
  await sandbox.load({ ...files, ...Object.fromEntries(downloads) });
  const installed = await sandbox.run('pip install --no-deps downloads/* && rm -r downloads');
  expect(installed.code, installed.stderr).toBe(0);
  // As the harness does. Changes that nobody has taken are copied after each command, in case of a crash.
  await sandbox.changedFiles();
}
