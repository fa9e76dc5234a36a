import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inFolder, run, snapshot } from '../../support/disk-shell.ts';
import { sharedData } from '../../support/shared-data.ts';

const data = sharedData('commands');
const read = (name) => readFileSync(join(data.path, name), 'utf8');
const cases = data.present
  ? read('cases.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];

function filesIn(folder) {
  const files = Object.keys(snapshot(folder)).filter((path) => snapshot(folder)[path] !== '(folder)');
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

describe('commands recorded from bash', () => {
  if (!data.present) test.skip(data.skipReason);
  // The embedded runtime's own tests run the cases that are about Node.
  test.each(cases.filter(({ command }) => !/\bnode (?!>)/.test(command)))(
    '$command',
    ({ command, stdout, exit, after }) => {
      const project = JSON.parse(read('project.json'));
      return inFolder(project, async (folder) => {
        expect(await run(command, folder)).toMatchObject({ stdout, exit });
        const expected = Object.entries({ ...project, ...after }).filter(([, content]) => content !== null);
        expect(filesIn(folder)).toEqual(Object.fromEntries(expected));
      });
    },
  );
});
