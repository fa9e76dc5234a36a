import { expect, test } from '../support/browser';
import { withInstalled } from '../support/embedded';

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
