import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CASES_FOLDER = 'test/node-cases';

/** Splits a file at its `### title` lines. */
export function sections(path) {
  const [, ...parts] = readFileSync(path, 'utf8').split(/^### (.*)\n/m);
  return new Map(parts.flatMap((title, at) => (at % 2 === 0 ? [[title, parts[at + 1]]] : [])));
}

/** Each NAME.sh holds scripts, and NAME.out what bash and Node 24 make of them, each in an empty folder. */
export function caseFiles() {
  return readdirSync(CASES_FOLDER)
    .filter((name) => name.endsWith('.sh'))
    .map((name) => ({
      name: name.slice(0, -3),
      scripts: join(CASES_FOLDER, name),
      results: join(CASES_FOLDER, name.replace(/sh$/, 'out')),
    }));
}

/** Runs each script in this machine's own bash, in an empty folder, and writes down what it printed. */
export function record(scripts, results, variables = {}) {
  const recorded = [...sections(scripts)].map(([title, script]) => {
    const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'case-')));
    const env = { PATH: process.env.PATH, HOME: '/home/user', ...variables };
    const { stdout, status } = spawnSync('bash', ['-c', script], {
      cwd,
      env,
      encoding: 'utf8',
      timeout: 30_000,
    });
    rmSync(cwd, { recursive: true });
    return `### ${title}\n${transcript(stdout.replaceAll(cwd, '/workspace'), status)}`;
  });
  writeFileSync(results, recorded.join(''));
}

/** Without what differs from run to run, and without the frames of Node's own code. */
export function transcript(stdout, code) {
  const steady = stdout
    .replace(/(duration_ms:?) [\d.]+/g, '$1 N')
    .replace(/ \([\d.]+ms\)/g, '')
    .replace(/\n.*(\bnode:[\w/]+:\d+:\d+|\((<anonymous>|index \d+)\))\)?( \{)?$/gm, '$3')
    .replace(/Node\.js v[\d.]+/g, 'Node.js');
  return `${steady}[exit ${code}]\n`;
}
