import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';
import { madeRelease, publishedReleases, startRegistry } from '../support/registry';

test('pnpm adds and removes packages, and writes its own lockfile', async ({ page, pagesUrl }) => {
  const leaf = madeRelease({ name: 'leaf', version: '1.2.0' }, { 'index.js': 'module.exports = "leaf";' });
  const tool = madeRelease(
    { name: '@acme/tool', version: '2.0.0', dependencies: { leaf: '^1.0.0' } },
    { 'index.js': 'module.exports = require("leaf");' },
  );
  const registry = await startRegistry([...publishedReleases(['pnpm@10.33.0']), leaf, tool]);
  const sandbox = await openEmbedded(page, pagesUrl, 'packages.html');
  await sandbox.load({
    'package.json': '{}\n',
    'pnpm-lock.yaml': "lockfileVersion: '9.0'\n\nimporters:\n\n  .: {}\n",
  });
  const run = async (command) => (await sandbox.run(command, { registry: registry.url })).stdout;
  try {
    expect(await run(`pnpm add -s -D @acme/tool && node -p "require('@acme/tool')"`)).toBe('leaf\n');
    expect(JSON.parse(await run('cat package.json'))).toEqual({
      devDependencies: { '@acme/tool': '^2.0.0' },
    });
    const lockfile = await run('cat pnpm-lock.yaml');
    expect(lockfile).toContain(`  '@acme/tool@2.0.0':\n    resolution: {integrity: ${tool.integrity}}\n`);
    expect(lockfile).not.toContain('localhost');

    expect(await run('pnpm add leaf@9 > /dev/null; echo $?; cat pnpm-lock.yaml')).toBe(`1\n${lockfile}`);
    expect(
      await run(
        'npm pkg set dependencies.leaf=1; pnpm -s install; pnpm -s remove @acme/tool; ls node_modules/*/',
      ),
    ).toBe('node_modules/@acme/:\n\nnode_modules/leaf/:\nindex.js\npackage.json\n');
    expect(await run('cat package.json pnpm-lock.yaml')).not.toContain('@acme');
  } finally {
    await registry.close();
  }
});
