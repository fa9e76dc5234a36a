import { readdirSync, readFileSync } from 'node:fs';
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

/** Without what differs from run to run, and without the frames of Node's own code. */
export function transcript(stdout, code) {
  const steady = stdout
    .replace(/(duration_ms:?) [\d.]+/g, '$1 N')
    .replace(/ \([\d.]+ms\)/g, '')
    .replace(/\n.*(\bnode:[\w/]+:\d+:\d+|\((<anonymous>|index \d+)\))\)?( \{)?$/gm, '$3')
    .replace(/Node\.js v[\d.]+/g, 'Node.js');
  return `${steady}[exit ${code}]\n`;
}
