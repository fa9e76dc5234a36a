import { readFileSync } from 'node:fs';
import { expect, test } from '../support/browser';
import { filesIn, openEmbedded } from '../support/embedded';
import { fetchSuite, passedIn } from '../support/published-suites.js';
import { sharedData } from '../support/shared-data';

const commands = sharedData('commands');
const suites = sharedData('suites.json');

test('everyday commands give the output, exit code and files that bash and Node give', async ({
  page,
  pagesUrl,
}) => {
  test.skip(!commands.present, commands.skipReason);
  const project = JSON.parse(readFileSync(`${commands.path}/project.json`, 'utf8'));
  const cases = readFileSync(`${commands.path}/cases.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const sandbox = await openEmbedded(page, pagesUrl);
  const filesUnder = (top) =>
    Object.keys(project).filter((path) => path === top || path.startsWith(`${top}/`));
  const bytesOf = (content) =>
    content?.base64 ? content.base64 : content === null ? null : Buffer.from(content).toString('base64');

  for (const { name, command, stdout, exit, after } of cases) {
    await sandbox.load(project);
    const result = await sandbox.run(command);
    const changed = Object.entries(await sandbox.changedFiles())
      .flatMap(([path, base64]) =>
        base64 === null ? filesUnder(path).map((file) => [file, null]) : [[path, base64]],
      )
      .filter(([path, base64]) => !path.startsWith('.git/') && base64 !== bytesOf(project[path] ?? null));
    const expected = Object.entries(after).map(([path, content]) => [path, bytesOf(content)]);
    expect
      .soft(
        { stdout: result.stdout, exit: result.code, after: Object.fromEntries(changed) },
        `${name}: ${command}\n${result.stderr}`,
      )
      .toEqual({ stdout, exit, after: Object.fromEntries(expected) });
  }
});

test('published suites pass as many tests as on Node, and fail once their source is broken', async ({
  page,
  pagesUrl,
}) => {
  test.skip(!suites.present, suites.skipReason);
  test.slow();
  const sandbox = await openEmbedded(page, pagesUrl);
  for (const suite of JSON.parse(readFileSync(suites.path, 'utf8'))) {
    await sandbox.load(filesIn(fetchSuite(suite)));
    const whole = await sandbox.run(suite.command);
    const tail = `${suite.package}\n${whole.stdout.slice(-1500)}${whole.stderr}`;
    expect
      .soft({ passed: passedIn(whole.stdout), code: whole.code }, tail)
      .toEqual({ passed: suite.passed, code: 0 });

    // It still parses, but its functions return nonsense.
    const breakMain = `const main = require.resolve('./');
      fs.writeFileSync(main, fs.readFileSync(main, 'utf8').replace(/^(\\s*)return (?=\\S)/gm, '$1return 7 || '))`;
    expect((await sandbox.run('node -e "$BREAK"', { env: { BREAK: breakMain } })).code).toBe(0);
    // A broken server may never answer, or never be closed.
    const broken = await sandbox.run(suite.command, {
      env: { NODE_OPTIONS: '--test-force-exit --test-timeout=2000' },
    });
    expect.soft(broken.code, `${suite.package}, broken`).not.toBe(0);
    expect.soft(passedIn(broken.stdout), `${suite.package}, broken`).toBeLessThan(suite.passed);
  }
});
