import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { cli } from '../support/cli';
import { filesIn, SAMPLE_COURSE } from '../support/courses';

test.setTimeout(300_000);

for (const [course, count] of Object.entries({ 'build-a-harness': 15, 'break-it': 9 })) {
  test(`each lesson of ${course} rejects its starter and a wrong answer, and accepts two right ones`, async () => {
    const { code, stdout } = await cli(['check', `public/courses/${course}`]);
    const sound = /^ok .* on starter, solution, wrong, alternative\)\n/gm;
    expect(stdout.replace(sound, '')).toBe(`${count} of ${count} lessons are sound.\n`);
    expect(code).toBe(0);
  });
}

const FIRST_RELEASE = '548af76';

test('the lessons that have changed since the first release still work as they were released', async ({}, {
  outputDir,
}) => {
  const git = (...args) => spawnSync('git', args, { encoding: 'utf8' });
  test.skip(git('cat-file', '-e', FIRST_RELEASE).status !== 0, 'This clone does not hold the first release.');
  mkdirSync(outputDir, { recursive: true });
  git('archive', '--output', join(outputDir, 'courses.tar'), FIRST_RELEASE, 'public/courses');
  spawnSync('tar', ['xf', 'courses.tar'], { cwd: outputDir });

  const changed = git(
    'diff',
    '--name-only',
    '--diff-filter=MD',
    FIRST_RELEASE,
    '--',
    'public/courses',
  ).stdout;
  // `check` reads the text of every lesson in a course, so only those with changed code need to be played.
  const lessons = new Set(changed.match(/^public\/courses\/[^/]+\/[^/\n]+(?=\/.*\.ts$)/gm));
  for (const course of ['public/courses/build-a-harness', 'public/courses/break-it']) {
    const folders = [...lessons].filter((lesson) => dirname(lesson) === course).map((path) => basename(path));
    const { stdout } = await cli([
      'check',
      join(outputDir, course),
      ...folders.flatMap((name) => ['--lesson', name]),
    ]);
    expect(stdout, course).toMatch(/^(\d+) of \1 lessons are sound/m);
  }
});

test('check passes the course from the manual, and places each fault in copies of its lessons', async ({}, {
  outputDir,
}) => {
  const files = filesIn(SAMPLE_COURSE);
  const FAULTS = {
    easy: ['starter.ts', /'allow'/, "action.effect === 'read' ? 'allow' : 'deny'"],
    hard: ['solution.ts', "'read'", "'edit'"],
    typo: ['solution.ts', 'const verdict =', 'const verdict'],
    model: ['scene.ts', 'said(request', 'sayd(request'],
    scene: ['scene.ts', 'files:', 'fils:'],
    check: ['checks.ts', 'report.files', 'report.fils'],
    guess: ['scene.ts', "=== 'Mine'", "=== 'Draft'"],
  };
  for (const [folder, [name, from, to]] of Object.entries(FAULTS)) {
    for (const [path, text] of Object.entries(files).filter(([path]) => path.startsWith('1-')))
      files[path.replace('1-read-only', folder)] = path.endsWith(name) ? text.replace(from, to) : text;
    files['course.md'] = files['course.md'].replace('\n---', `\n  - ${folder}\n---`);
  }
  // As Notepad saves them.
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(outputDir, path)), { recursive: true });
    writeFileSync(join(outputDir, path), `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  }

  const { code, stdout } = await cli(['check', outputDir]);
  const lines = stdout.replaceAll(`${outputDir}/`, '').trim().split('\n');
  expect(lines.filter((line) => !line.startsWith('FAIL'))).toEqual([
    'ok    1-read-only (1 check, on starter, solution)',
    'ok    2-short-results (2 checks, on starter, solution, wrong, alternative)',
    'ok    3-a-clock (1 check, on starter, solution)',
    'easy/starter.ts:1: It passes every check, and has to fail one.',
    'hard/checks.ts:4: solution.ts fails “The file is read, and left as it was”.',
    '  Expected: It still says “Draft”.',
    '  Happened: It says “Mine”.',
    expect.stringMatching(/^typo\/solution.ts:4: SyntaxError/),
    'model/scene.ts:9: ReferenceError: sayd is not defined',
    expect.stringMatching(/^scene\/scene.ts:5: .*"fils"/),
    expect.stringMatching(/^check\/checks.ts:6: TypeError/),
    expect.stringMatching(/^guess\/scene.ts:15: .*the prediction's answer is wrong/),
    '3 of 10 lessons are sound.',
  ]);
  expect(code).toBe(1);
});
