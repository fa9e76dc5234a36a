import { expect, test } from 'vitest';
import { BUILT_IN_TOOLS } from '../../../src/tools/coding-tools';
import { readWhole } from '../../../src/workshop/course/course';
import { BUILT_IN } from '../../../src/workshop/course/library';
import { inFiles } from '../../../src/workshop/course/places';
import { productSource } from '../../../src/workshop/product-source';
import { SLOTS, TOOL_NAMES } from '../../../src/workshop/slots';
import { typeService } from '../../../src/workshop/type-service/service';
import { filesIn } from '../../support/courses';

const courses = await Promise.all(BUILT_IN.map((id) => readWhole(inFiles(filesIn(`public/courses/${id}`)))));
const lessons = courses.flatMap((course) => course.lessons);
const types = typeService();

test('each of the 24 lessons has every part', () => {
  expect(courses.map((course) => course.lessons.length)).toEqual([15, 9]);
  for (const { folder, prediction, hints, afterwards, minutes, answers, code } of lessons) {
    const parts = [prediction?.explanation, hints[1], afterwards, answers.wrong, answers.alternative];
    expect(parts.map(Boolean), folder).not.toContain(false);
    expect(code[`${folder}/scene.ts`], folder).toContain('export function predicted');
    expect(minutes >= 5 && minutes <= 15, folder).toBe(true);
  }
});

test("each slot's production source exists", () => {
  expect(Object.values(SLOTS).filter(({ source }) => !productSource(source))).toEqual([]);
});

test('a lesson can offer every built-in tool', () => {
  expect(TOOL_NAMES).toEqual(BUILT_IN_TOOLS.map(({ name }) => name));
});

test('the editor finds no type error in any file of any lesson', { timeout: 120_000 }, () => {
  const errors = lessons.flatMap(({ folder, answers, code }) => [
    ...Object.entries(answers).flatMap(([name, text]) =>
      types.errors('harness.ts', text).map(({ message }) => `${folder}/${name}: ${message}`),
    ),
    ...Object.entries(code).flatMap(([path, text]) =>
      types.errors(path, text, code).map(({ message }) => `${path}: ${message}`),
    ),
  ]);
  expect(errors).toEqual([]);
});

test("the editor knows an entry's fields from its type", { timeout: 60_000 }, () => {
  const text = "import type { Entry } from 'tabwright';\n(e: Entry) => e.type === 'result' && e.";
  const names = types.completions('harness.ts', text, text.length).map(({ name }) => name);
  expect(names).toContain('callId');
  expect(names).not.toContain('calls');
  expect(types.errors('harness.ts', `${text}calls`)[0].message).toContain("'calls' does not exist");
});
