import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inFolder, run, snapshot } from '../../support/disk-shell.ts';
import { SAMPLE_PROJECT } from './sample-project.ts';

// Each cases/NAME.sh holds a command a line, or several lines between "#{" and "#}". NAME.jsonl holds what
// bash and the GNU tools made of them. With RECORD=1, this machine's bash records any case that is new.
// A line that starts with "#!" runs before each case of its file.
const CASES = join(import.meta.dirname, 'cases');
const DATE = '1700000000 +0100';
const ENV = {
  HOME: '/nonexistent',
  LANG: 'C.UTF-8',
  GIT_AUTHOR_NAME: 'Author',
  GIT_AUTHOR_EMAIL: 'author@example.com',
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_NAME: 'Committer',
  GIT_COMMITTER_EMAIL: 'committer@example.com',
  GIT_COMMITTER_DATE: DATE,
};

function outcomeOf(setUp, command, runner) {
  return inFolder(SAMPLE_PROJECT, async (folder) => {
    const before = snapshot(folder);
    const { stdout, stderr, exit } = await runner(`${setUp}; ${command}`, folder);
    const after = snapshot(folder);
    const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
    const files = Object.fromEntries(changed.map((path) => [path, after[path] ?? null]));
    return { outcome: { command, stdout: stdout.replaceAll(folder, '/project'), exit, files }, stderr };
  });
}

function realBash(command, cwd) {
  const env = { ...ENV, PATH: process.env.PATH, TZ: 'UTC', GIT_CONFIG_NOSYSTEM: '1' };
  const { stdout, stderr, status } = spawnSync('bash', ['-c', command], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return { stdout, stderr, exit: status };
}

for (const file of readdirSync(CASES).filter((name) => name.endsWith('.sh'))) {
  const source = readFileSync(join(CASES, file), 'utf8');
  const commands = Array.from(
    source.matchAll(/^#\{\n([^]*?)\n#\}$|^[^#\n].*/gm),
    (match) => match[1] ?? match[0],
  );
  const setUp = /^#! (.*)/m.exec(source)?.[1] ?? ':';
  const recording = join(CASES, file.replace(/sh$/, 'jsonl'));
  const lines = existsSync(recording) ? readFileSync(recording, 'utf8').trim().split('\n') : [];
  const recorded = new Map(
    lines.map((line) => JSON.parse(line)).map((outcome) => [outcome.command, outcome]),
  );
  if (process.env.RECORD) {
    for (const command of commands.filter((command) => !recorded.has(command))) {
      recorded.set(command, (await outcomeOf(setUp, command, realBash)).outcome);
    }
    writeFileSync(
      recording,
      commands.map((command) => `${JSON.stringify(recorded.get(command))}\n`).join(''),
    );
  }

  describe(`${file} gives the stdout, exit code and files that bash gives`, () => {
    for (const command of commands) {
      test(command, async () => {
        const { outcome, stderr } = await outcomeOf(setUp, command, (text, folder) =>
          run(text, folder, { env: ENV }),
        );
        expect(outcome, stderr).toEqual(recorded.get(command));
      });
    }
  });
}
