import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/browser';
import { inFolder } from '../support/disk-shell';
import { openEmbedded } from '../support/embedded';
import { installedByNpm, publishedReleases, startRegistry } from '../support/registry';

/** The embedded runtime, after it has installed these packages from a loopback registry, which is then shut. */
async function withInstalled(page, pagesUrl, specs, files) {
  test.setTimeout(240_000);
  const registry = await startRegistry(publishedReleases(specs));
  const sandbox = await openEmbedded(page, pagesUrl, 'packages.html');
  const run = (command) => sandbox.run(command, { registry: registry.url });
  await sandbox.load(files);
  const installed = await run(`npm install ${specs.join(' ')}`).finally(registry.close);
  expect(installed.code, installed.stderr).toBe(0);
  return run;
}

const PROGRAMS = {
  'lodash@4.17.21': [`console.log(require('lodash').chunk([1, 2, 3], 2))`, '[ [ 1, 2 ], [ 3 ] ]'],
  'zod@4.1.12': [
    `import { z } from 'zod'; console.log(z.object({ n: z.number() }).safeParse({}).error.issues[0].code)`,
    'invalid_type',
  ],
  'dayjs@1.11.13': [
    `import dayjs from 'dayjs'; console.log(dayjs('2024-01-31').add(1, 'month').format('D MMM'))`,
    '29 Feb',
  ],
  'yaml@2.8.1': [`console.log(require('yaml').parse('a: [1, b]'))`, "{ a: [ 1, 'b' ] }"],
  'marked@15.0.12': [
    `import { marked } from 'marked'; console.log(marked.parse('# *Hi*').trim())`,
    '<h1><em>Hi</em></h1>',
  ],
  'commander@14.0.2': [
    `console.log(require('commander').program.option('-n <n>').parse(['-n', '3'], { from: 'user' }).opts())`,
    "{ n: '3' }",
  ],
  'express@5.1.0': [
    `const express = require('express');
     const server = express().use(express.json()).post('/:id', (req, res) => res.json([req.params.id, req.body])).listen(3000, async () => {
       const headers = { 'content-type': 'application/json' };
       console.log(await (await fetch('http://localhost:3000/7', { method: 'POST', headers, body: '{"a":1}' })).text());
       server.close();
     });`,
    '["7",{"a":1}]',
  ],
};

test('well-known packages install from a registry and run, and install again offline', async ({
  page,
  pagesUrl,
}) => {
  const programs = Object.entries(PROGRAMS);
  const files = Object.fromEntries(
    programs.map(([, [source]], index) => [
      `${index}.${source.startsWith('import') ? 'mjs' : 'cjs'}`,
      source,
    ]),
  );
  const run = await withInstalled(page, pagesUrl, Object.keys(PROGRAMS), files);
  expect(await run('rm -r node_modules && npm ci')).toMatchObject({ code: 0, stderr: '' });
  for (const [index, [spec, [, printed]]] of programs.entries()) {
    expect
      .soft(await run(`node ${index}.*js`), spec)
      .toMatchObject({ stdout: `${printed}\n`, stderr: '', code: 0 });
  }
  expect(await run("echo '*a*' | npx marked")).toMatchObject({ stdout: '<p><em>a</em></p>\n\n' });
  const served = `node -e "require('express')().use((_, res) => res.send('hello')).listen(3000)" &
    curl -s --retry 20 --retry-connrefused localhost:3000; kill $!`;
  expect(await run(served)).toMatchObject({ stdout: 'hello', code: 0 });
});

function projectFiles(name) {
  const [, ...parts] = readFileSync(`test/support/projects/${name}.txt`, 'utf8').split(/^=== (.*)\n/m);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 ? [] : [[part, parts[index + 1]]])));
}

/** The status of each file and of each test, from a runner's JSON report. */
function outcomes(json, root) {
  const lines = JSON.parse(json).testResults.flatMap(({ name, status, assertionResults }) => [
    `${name.slice(root.length)}: ${status}`,
    ...assertionResults.map((result) => `${name.slice(root.length)} > ${result.fullName}: ${result.status}`),
  ]);
  return lines.sort();
}

const SNAPSHOTS = 'test/__snapshots__/snapshots.test.js.snap';

for (const [runner, spec, flags, source, tag = []] of [
  ['jest', 'jest@30.2.0', '--json', 'src/rates.js', ['@slow']],
  ['vitest', 'vitest@3.2.4', '--reporter=json', 'src/rates.ts'],
]) {
  test(
    `the stand-in agrees with the real ${spec} on every test, and says that it stood in`,
    { tag },
    async ({ page, pagesUrl }) => {
      const files = projectFiles(runner);
      const run = await withInstalled(page, pagesUrl, [spec], files);
      const real = await inFolder(files, async (cwd) => {
        symlinkSync(join(installedByNpm([spec]), 'node_modules'), join(cwd, 'node_modules'));
        const { stdout, status } = spawnSync('npm', ['test', '-s', '--', flags], {
          cwd,
          env: { PATH: process.env.PATH, HOME: cwd },
          encoding: 'utf8',
        });
        return {
          outcomes: outcomes(stdout, cwd),
          code: status,
          snapshots: readFileSync(join(cwd, SNAPSHOTS), 'utf8'),
        };
      });

      const { stdout, stderr, code } = await run(`npm test -s -- ${flags}`);

      expect(stderr).toContain(`standing in for ${spec.replace('@', ' ')}`);
      expect({
        outcomes: outcomes(stdout, '/workspace'),
        code,
        snapshots: (await run(`cat ${SNAPSHOTS}`)).stdout,
      }).toEqual(real);

      const some = `npx ${runner} fees -t 'days cost' 2>&1`;
      expect(await run(some)).toMatchObject({ code: 0, stdout: expect.stringContaining('2 passed') });
      const broken = await run(`sed -i s/25/26/ ${source}; ${some}`);
      expect(broken).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/● lateFee › 2 days cost 50[^]*52[^]*at \S*fees\S*:\d+/),
      });
    },
  );
}
