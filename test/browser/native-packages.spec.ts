import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';
import { madeRelease, publishedReleases, startRegistry } from '../support/registry';

/** As napi-rs writes it: every failure is swallowed, and ends in advice that would do harm here. */
const LOADER = (name) => `
  let binding;
  for (const part of ['./own.node', '${name}-linux-x64-gnu', '${name}-wasm32-wasi'])
    try { binding ??= require(part); } catch {}
  if (!binding) throw new Error('Please remove both package-lock.json and node_modules.');`;

function installed(folder, name, version, parts) {
  const optionalDependencies = Object.fromEntries(parts.map((part) => [`${name}-${part}`, version]));
  return {
    [`${folder}/package.json`]: JSON.stringify({ name, version, optionalDependencies }),
    [`${folder}/index.js`]: `${LOADER(name)}\nmodule.exports = binding;`,
    [`${folder}/cli.mjs`]: `import { createRequire } from 'node:module';
      const require = createRequire(import.meta.url);${LOADER(name)}`,
  };
}

async function open(page, pagesUrl, releases, files) {
  const registry = await startRegistry(releases);
  const sandbox = await openEmbedded(page, pagesUrl, 'packages.html');
  await sandbox.load(files);
  return { registry, run: (command) => sandbox.run(command, { registry: registry.url }) };
}

test("a folder from the user's machine gets each native package's binding when it is first loaded", async ({
  page,
  pagesUrl,
}) => {
  const releases = ['1.0.0', '2.0.0'].map((version) =>
    madeRelease(
      { name: 'fast-wasm32-wasi', version },
      { 'index.js': `module.exports = 'binding ${version}';` },
    ),
  );
  const { registry, run } = await open(page, pagesUrl, releases, {
    ...installed('node_modules/fast', 'fast', '2.0.0', ['linux-x64-gnu', 'wasm32-wasi']),
    'node_modules/fast-linux-x64-gnu/index.node': '\0',
    ...installed('node_modules/.pnpm/fast@1.0.0/node_modules/fast', 'fast', '1.0.0', [
      'darwin-arm64',
      'wasm32-wasi',
    ]),
    ...installed('node_modules/oxlint', 'oxlint', '1.0.0', ['linux-x64-gnu']),
    ...installed('node_modules/lost', 'lost', '1.0.0', ['linux-x64-gnu', 'wasm32-wasi']),
  });
  const said = async (command) => (await run(command)).stderr.split('\n\n')[0];
  try {
    expect(await said('node -e 1; node node_modules/oxlint/cli.mjs')).toBe(
      'Error: oxlint is native code, which this sandbox cannot run. Use ESLint instead, or run it on your own machine.',
    );
    expect(registry.requests).toEqual([]);
    expect(await said(`node -e "require('lost')"`)).toMatch(
      /^Error: lost is native code, and lost-wasm32-wasi@1.0.0,.* not in the registry.*$/,
    );

    const both = `node -p "require('fast') + require('./node_modules/.pnpm/fast@1.0.0/node_modules/fast')"`;
    expect(await run(both)).toMatchObject({ stdout: 'binding 2.0.0binding 1.0.0\n', stderr: '' });
    const tampering = await run(
      `cd /opt/substitutes; touch fast*2.0.0/*; rm -r fast*1.0.0; mkdir /tmp/a; mv /tmp/a a`,
    );
    expect(tampering.stderr.match(/read-only/gi)).toHaveLength(3);
  } finally {
    await registry.close();
  }
});

test('esbuild, Rollup and lightningcss run through their WebAssembly builds', async ({ page, pagesUrl }) => {
  const tools = ['esbuild@0.25.12', 'rollup@4.65.1', 'lightningcss@1.33.0'];
  const builds = ['esbuild-wasm@0.25.12', '@rollup/wasm-node@4.65.1', 'lightningcss-wasm@1.33.0'];
  const { registry, run } = await open(page, pagesUrl, publishedReleases([...tools, ...builds]), {
    'main.js': "import { used } from './parts.js'; console.log(used);",
    'parts.js': 'export const used = 1, unused = 2;',
    'use.mjs': `
      import { build, buildSync, transform, transformSync } from 'esbuild';
      import { transform as css } from 'lightningcss';
      const print = (text) => console.log(String(text).trim());
      const options = { entryPoints: ['main.js'], bundle: true, minify: true, write: false };
      for (const n of [1, 2]) print((await transform('n = ' + n + ' as number', { loader: 'ts' })).code);
      for (const n of [3, 4]) print(transformSync('n = ' + n + ' as number', { loader: 'ts' }).code);
      print(buildSync(options).outputFiles[0].text);
      const setup = (hooks) => hooks.onLoad({ filter: /parts/ }, () => ({ contents: 'export const used = 5' }));
      print((await build({ ...options, plugins: [{ name: 'five', setup }] })).outputFiles[0].text);
      print(css({ filename: 'a.css', code: Buffer.from('a { color: #ff0000 }'), minify: true }).code);`,
  });
  const install = await run(`npm install ${tools.join(' ')}`).finally(registry.close);
  expect(install.code, install.stderr).toBe(0);

  expect(
    await run('node use.mjs && npx rollup main.js --silent && echo "1 as 1" | npx esbuild --loader=ts'),
  ).toMatchObject({
    stdout: [
      'n = 1;',
      'n = 2;',
      'n = 3;',
      'n = 4;',
      '(()=>{console.log(1);})();',
      '(()=>{console.log(5);})();',
      'a{color:red}',
      'const used = 1;',
      '',
      'console.log(used);',
      '1;',
      '',
    ].join('\n'),
    stderr: '',
    code: 0,
  });
});
