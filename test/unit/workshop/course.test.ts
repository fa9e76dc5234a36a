import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { CourseError, readWhole } from '../../../src/workshop/course/course';
import { inFiles, inZip } from '../../../src/workshop/course/places';
import { describeProblem } from '../../../src/workshop/run/problem';
import { filesIn, SAMPLE_COURSE } from '../../support/courses';

const FILES = filesIn(SAMPLE_COURSE);
const LESSON = '1-read-only/lesson.md';
const clean = await readWhole(inFiles(FILES));

const zipped = async (entries) => inZip(new File([zipSync(Object.fromEntries(entries))], 'course.zip'));
const withoutLines = ({ lessons }) => lessons.map(({ sourceLine, ...lesson }) => lesson);
const changed = (path, from, to) => {
  expect(FILES[path]).toMatch(from);
  return { ...FILES, [path]: FILES[path].replace(from, to) };
};
const faultsOf = (files) =>
  readWhole(inFiles(files)).then(
    () => [],
    (error) => error.problems.map(describeProblem),
  );

test('a course in the first format is read as its author meant it', () => {
  expect(clean.outline).toMatchObject({
    title: 'Careful agents',
    description: 'Three small pieces that keep an agent in hand.',
  });
  expect(clean.lessons[0]).toMatchObject({
    number: 1,
    title: "Look, don't touch",
    minutes: 5,
    writes: ['policy'],
    uses: ['admit', 'attach', 'prompt', 'context', 'compact', 'clamp', 'stop', 'verify'],
    tools: ['read_file', 'write_file'],
    source: ['harness/policy/modes.ts'],
    introduction: 'A policy sees each call before it runs.',
    prediction: {
      question: 'The model is asked to review a file. What happens to the file?',
      options: ['Nothing.', 'It is overwritten.'],
      answer: 1,
      explanation: 'This policy allows everything.',
    },
    exercise: 'Allow reading, and deny the rest.',
    hints: ['Look at `action.effect`.'],
  });
  expect(clean.lessons[1]).toMatchObject({ writes: ['clamp'], uses: ['context'], prediction: undefined });
});

test('the lesson in the manual is the one that is tested', () => {
  const manual = readFileSync('docs/workshop.md', 'utf8');
  const blocks = [...manual.matchAll(/^`(\S+)`\n\n```\w+\n(.*?)```$/gms)];
  expect(blocks).toHaveLength(6);
  for (const [, path, text] of blocks) expect(text).toBe(FILES[path]);
});

describe('a course reads the same when its files are', () => {
  const utf8 = (text) => Buffer.from(text);
  test.each([
    ['CRLF', (path, text) => [path, utf8(text.replaceAll('\n', '\r\n'))]],
    ['CR', (path, text) => [path, utf8(text.replaceAll('\n', '\r'))]],
    ['marked as UTF-8', (path, text) => [path, utf8(`\uFEFF${text}`)]],
    ['UTF-16', (path, text) => [path, Buffer.from(`\uFEFF${text}`, 'utf16le')]],
    ['named in capitals', (path, text) => [path.toUpperCase(), utf8(text)]],
    ['inside a download', (path, text) => [`repo-main/course/${path}`, utf8(text)]],
    ['zipped on Windows', (path, text) => [path.replaceAll('/', '\\'), utf8(text)]],
  ])('%s', async (_, save) => {
    const read = await zipped(Object.entries(FILES).map(([path, text]) => save(path, text)));
    expect((await readWhole(read)).lessons).toEqual(clean.lessons);
  });
});

test.each([
  ['a blank line first', LESSON, /^/, '\n'],
  ['capitals in a field', LESSON, 'writes:', 'Writes :'],
  ['a list without brackets', LESSON, '[read_file, write_file]', 'read_file, write_file'],
  ['a unit after the minutes', LESSON, 'minutes: 5', 'minutes: 5 min'],
  ['another heading level', LESSON, '## Exercise', '### EXERCISE:'],
  ['an underlined heading', LESSON, '## Hints', 'Hints\n-----'],
  ['stars for bullets', LESSON, '- [ ] Nothing.\n- [x]', '* [ ] Nothing.\n* [X]'],
  ['a comment', LESSON, '## Afterwards', '<!-- To do -->\n\n## Afterwards'],
  ['no-break spaces', 'course.md', /^ {2}- /gm, '\u00a0\u00a0-\u00a0'],
  ['tabs for indents', 'course.md', /^ {2}-/gm, '\t-'],
  ['slashes round a folder', 'course.md', '3-a-clock', './3-a-clock/'],
])('%s changes nothing', async (_, path, from, to) => {
  expect(withoutLines(await readWhole(inFiles(changed(path, from, to))))).toEqual(withoutLines(clean));
});

test.each(['Part 1: policy', 'Bug #12', '2048', 'No', '[draft] policy', '"Safe" agents'])(
  'the title %s stays as written',
  async (title) => {
    const { lessons } = await readWhole(inFiles(changed(LESSON, /title: .*/, `title: ${title}`)));
    expect(lessons[0].title).toBe(title);
  },
);

test("a course in Windows' old encoding opens with its accents", async () => {
  const files = Object.entries(changed('course.md', 'Careful', 'Prudentes à'));
  const read = await zipped(
    files.map(([path, text]) => [path, Buffer.from(text, path === 'course.md' ? 'latin1' : 'utf8')]),
  );
  expect((await readWhole(read)).outline.title).toBe('Prudentes à agents');
});

test('a heading inside a code block does not start a section', async () => {
  const files = changed(LESSON, 'deny the rest.', 'deny the rest.\n\n```md\n## Hints\n```');
  expect((await readWhole(inFiles(files))).lessons[0].exercise).toContain('## Hints');
});

test.each([
  [LESSON, 'writes:', 'write:', `${LESSON}:4: write: There is no such field. There are: title,`],
  [LESSON, '[policy]', '[polcy]', `${LESSON}:4: writes: "polcy" is not one of: admit,`],
  [LESSON, 'write_file]', 'write_file', `${LESSON}:6: The front matter is not valid YAML`],
  [LESSON, 'minutes: 5', 'minutes: soon', `${LESSON}:3: minutes: Give a whole number.`],
  [LESSON, /^title.*\n/m, '', `${LESSON}:1: title: This field is missing.`],
  [LESSON, '- [x]', '- [ ]', `${LESSON}:10: A prediction needs a list of options`],
  [LESSON, '## Hints', '## Exercise', `${LESSON}:23: There are two exercise sections.`],
  [LESSON, '## Exercise', '## Task', `${LESSON}:7: A lesson needs a "## Exercise" section`],
  [LESSON, /^---\n/, '', `${LESSON}:1: It has to start with front matter`],
  ['course.md', '3-a-clock', '3-clock', 'course.md:6: There is no 3-clock/lesson.md.'],
  ['course.md', '3-a-clock', '../other', 'course.md:6: lessons: Name a folder inside the course'],
  ['course.md', '3-a-clock', '1-read-only', 'course.md:4: lessons: A lesson is listed twice.'],
  [
    'course.md',
    'title:',
    'format: 2\ntitle:',
    'course.md:2: format: This version of Tabwright reads format 1.',
  ],
])('a fault names its file and line: %s, %s to %s', async (path, from, to, start) => {
  const [fault, ...rest] = await faultsOf(changed(path, from, to));
  expect([fault?.slice(0, start.length), rest]).toEqual([start, []]);
});

test('every missing file is named at once', async () => {
  const { '1-read-only/scene.ts': scene, '3-a-clock/solution.ts': solution, ...rest } = FILES;
  expect(await faultsOf(rest)).toEqual([
    '1-read-only/scene.ts: This file is missing.',
    '3-a-clock/solution.ts: This file is missing.',
  ]);
});

test('a mangled lesson is read, or refused with a place', async () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('---\n', ': ', '\n## Predict\n', '[', '*a', '&a ', '\t', '- [x] '),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(FILES[LESSON].length), fc.nat(20), piece, async (at, removed, added) => {
      const text = FILES[LESSON].slice(0, at) + added + FILES[LESSON].slice(at + removed);
      await readWhole(inFiles({ ...FILES, [LESSON]: text })).catch((error) => {
        expect(error).toBeInstanceOf(CourseError);
        expect(error.problems[0]).toMatchObject({ file: LESSON, line: expect.any(Number) });
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
