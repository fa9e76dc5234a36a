import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/browser';
import { inFolder } from '../support/disk-shell';
import { withInstalled } from '../support/embedded';
import { installedByNpm } from '../support/registry';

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

for (const [runner, spec, flags, source, notice] of [
  ['jest', 'jest@30.2.0', '--json', 'src/rates.js', "the runtime's own stands in for it"],
  ['vitest', 'vitest@3.2.4', '--reporter=json', 'src/rates.ts', 'standing in for vitest 3.2.4'],
]) {
  test(`without threads, each test of ${spec} ends as it does natively, and what stands in says so`, async ({
    page,
  }) => {
    const plain = await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
    page.once('close', () => plain.close());
    const files = projectFiles(runner);
    const run = await withInstalled(page, plain.url, [spec], files);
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

    expect(stderr).toContain(notice);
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
      stdout: expect.stringMatching(/● lateFee › 2 days cost 50[^]*52[^]*at .*fees\S*:\d+/),
    });
  });
}

test('Jest 29 runs with ts-jest, jsdom, workers and coverage, and ts-node checks types', async ({
  page,
  pagesUrl,
}) => {
  const specs = [
    'jest@29.7.0',
    'jest-environment-jsdom@29.7.0',
    '@types/jest@29.5.14',
    'ts-jest@29.4.1',
    'ts-node@10.9.2',
    'typescript@5.9.3',
  ];
  const run = await withInstalled(page, pagesUrl, specs, {
    'package.json': '{ "jest": { "preset": "ts-jest" } }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "skipLibCheck": true, "types": ["jest"] } }',
    'sign.ts': 'export const sign = (n: number) => (n < 0 ? "-" : "+");',
    'page.test.ts': `/** @jest-environment jsdom */
      import { sign } from './sign';
      test('a page', () => {
        document.body.innerHTML = '<b onclick="this.append(window.mark)"></b>';
        Object.assign(globalThis, { mark: sign(1) });
        document.querySelector('b')?.click();
        expect(document.body.textContent).toMatchInlineSnapshot();
      });`,
    'typed.test.ts': `import { sign } from './sign'; test('untyped', () => expect(sign('1')).toBe('+'));`,
  });

  const { stdout, code } = await run('npx jest --coverage --maxWorkers=2 --no-cache 2>&1');

  expect(code).toBe(1);
  expect(stdout).toMatch(/FAIL \.\/typed.test.ts[^]*TS2345/);
  expect(stdout).toMatch(/Tests: +1 passed/);
  expect(stdout).toMatch(/sign.ts +\| +100 +\| +50/);
  expect((await run('cat page.test.ts')).stdout).toContain('toMatchInlineSnapshot(`"+"`)');
  expect((await run(`echo 'const n: number = "x"' > a.ts; npx ts-node a.ts`)).stderr).toContain('TS2322');
});
