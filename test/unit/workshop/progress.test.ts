import { readFileSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { placeOf } from '../../../src/components/workshop/links';
import { classCsv, classRows } from '../../../src/workshop/class-table';
import { courseId, courseOf, findLesson } from '../../../src/workshop/course/library';
import { inFiles } from '../../../src/workshop/course/places';
import { csvCell } from '../../../src/workshop/csv';
import { packLesson, unpackLesson } from '../../../src/workshop/lesson-link';
import {
  exportProgress,
  loadProgress,
  readProgressFile,
  restoreProgress,
  saveProgress,
} from '../../../src/workshop/progress';
import { filesIn, SAMPLE_COURSE } from '../../support/courses';

const FROZEN = readFileSync('test/frozen/progress-1.json', 'utf8');
const COURSE = 'careful-agents-5b72db';

function storage(items = {}) {
  return Object.assign(
    Object.create({
      getItem(key) {
        return this[key] ?? null;
      },
      setItem(key, value) {
        this[key] = value;
      },
    }),
    items,
  );
}
beforeEach(() => void vi.stubGlobal('localStorage', storage()));

test('progress stored by the first release is still read', () => {
  const stored = '{"code":"a","predicted":1,"tested":true,"hints":2,"sawSolution":false}';
  vi.stubGlobal('localStorage', storage({ 'tabwright.lesson.1.break-it/x': stored }));
  expect(loadProgress('break-it', 'x')).toEqual(JSON.parse(stored));
  expect(courseId('Careful agents')).toBe(COURSE);
});

test('an export restores elsewhere, and leaves code that is already there', () => {
  saveProgress(COURSE, '3-a-clock', { code: 'mine' });
  const file = readProgressFile('ada.json', FROZEN);
  expect(restoreProgress(file)).toEqual({ restored: 1, kept: 1, passes: 0 });
  expect(loadProgress(COURSE, '3-a-clock').code).toBe('mine');
  const again = exportProgress('Ada');
  expect([again.learner, again.lessons[0]]).toEqual([file.learner, file.lessons[0]]);
});

test("a restore loses no pass, hint or prediction, whether it is the file's or this browser's", () => {
  const file = (work) => ({
    learner: { id: 'a', name: 'A' },
    lessons: [{ course: 'c', lesson: 'l', ...work }],
  });
  const fresh = { tested: false, hints: 0, sawSolution: false };
  const done = { code: 'good', passed: 'good', predicted: 1, tested: true, hints: 2, sawSolution: true };

  saveProgress('c', 'l', { code: 'failing', predicted: 0 });
  expect(restoreProgress(file(done))).toEqual({ restored: 0, kept: 1, passes: 1 });
  expect(loadProgress('c', 'l')).toEqual({ ...done, code: 'failing' });

  saveProgress('c', 'l', { code: undefined });
  restoreProgress(file({ ...fresh, code: 'older', predicted: 0 }));
  expect(loadProgress('c', 'l')).toEqual({ ...done, code: 'older' });
});

test('work that the browser refuses to store is reported, and can still be exported', () => {
  localStorage.setItem = () => {
    throw new DOMException('Full', 'QuotaExceededError');
  };
  expect(saveProgress('full', 'one', { code: 'kept' })).toBe(false);
  expect(exportProgress('Ada').lessons).toMatchObject([{ course: 'full', code: 'kept' }]);
});

test.each([
  ['{}', 'a.json is not a progress file'],
  [FROZEN.slice(0, 200), 'a.json is damaged or cut short'],
  [FROZEN.replace('"version": 1', '"version": 2'), 'a.json comes from a newer version'],
  [FROZEN.replace('"hints": 1', '"hints": "one"'), 'a.json is damaged at lessons.0.hints'],
])('a bad progress file is refused by name: %#', (text, message) => {
  expect(() => readProgressFile('a.json', text)).toThrow(message);
});

test("the table takes each learner's newest file, and believes only its own checks", () => {
  const ada = readProgressFile('ada.json', FROZEN);
  const older = { ...ada, exported: '2020-01-01T00:00:00.000Z', lessons: [] };
  const namesake = { ...older, learner: { id: 'other', name: 'Ada' } };
  const lessons = ['1-read-only', '2-short-results', '3-a-clock'].map((folder) => ({
    folder,
    title: folder.slice(2),
  }));
  const rows = classRows([ada, older, namesake], { id: COURSE, lessons }, (lesson) => ({
    passed: lesson === '3-a-clock',
    summary: '0 of 1',
    details: [],
  }));
  expect(classCsv(rows, lessons).split('\r\n')).toEqual([
    '\uFEFF"Name","Lessons passed","Hints taken","Solutions seen","read-only","short-results","a-clock"',
    '"Ada",1,1,1,"failed (0 of 1)","not started","passed"',
    '"Ada",0,0,0,"not started","not started","not started"',
    '',
  ]);
});

test.each([
  ['=1+1', `"'=1+1"`],
  ['+49 30', `"'+49 30"`],
  ['@ada', `"'@ada"`],
  ['\t=1', `"'\t'=1"`],
  ['＝1', `"'＝1"`],
  ['007', `"'007"`],
  ['TRUE', `"'TRUE"`],
  ['May 5', `"'May 5"`],
  ['a;=1+1', `"a;'=1+1"`],
  ['May Li', '"May Li"'],
  ['Zoë "Z", Jr.', '"Zoë ""Z"", Jr."'],
  ['李明', '"李明"'],
])('the name %j stays text in a spreadsheet', (name, cell) => {
  expect(csvCell(name)).toBe(cell);
});

test('a link carries a lesson that its recipient does not have, and no claim to have passed', async () => {
  const course = await courseOf(COURSE, inFiles(filesIn(SAMPLE_COURSE)));
  const lesson = await findLesson(course, '2-short-results');
  const state = { code: 'mine', predicted: 1, tested: true, hints: 1 };
  const token = await packLesson({ course, lesson }, { ...state, passed: 'mine', sawSolution: true });

  for (const each of [token, readFileSync('test/frozen/link-1-lesson.txt', 'utf8')]) {
    const opened = await unpackLesson(each);
    expect([opened.course.id, opened.lesson]).toEqual([COURSE, lesson]);
    expect(opened.shared).toEqual({ ...state, sawSolution: false });
  }
  await expect(unpackLesson(token.slice(0, -9))).rejects.toThrow('cut short');
});

test.each([
  ['', { at: 'courses' }],
  ['/class', { at: 'class' }],
  ['/break-it/unit%201%2Fone', { at: 'lesson', course: 'break-it', folder: 'unit 1/one' }],
  ['%2Fshared%2F1.0.a.b', { at: 'shared', token: '1.0.a.b' }],
  ['?course=https://a.test/c.zip?x=%2F', { at: 'courses', offered: 'https://a.test/c.zip?x=%2F' }],
  ['?course=https%3A%2F%2Fa.test%2Fc', { at: 'courses', offered: 'https://a.test/c' }],
])('#/workshop%s leads where it should', (path, place) => {
  expect(placeOf(path)).toEqual(place);
});
