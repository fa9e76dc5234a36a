import { expect, test } from 'vitest';
import lessonTypes from 'virtual:lesson-types';
import { readWhole } from '../../../src/workshop/course/course';
import { BUILT_IN } from '../../../src/workshop/course/library';
import { inFiles } from '../../../src/workshop/course/places';
import { filesIn } from '../../support/courses';

const courses = await Promise.all(BUILT_IN.map((id) => readWhole(inFiles(filesIn(`public/courses/${id}`)))));

/** Words that a programmer who is new to agents cannot be expected to know. */
const TERMS =
  `cache, checkpoint, compaction, context window, entry, front end, harness, host, inspector, notice, piece,
  policy, receipt, request, ribbon, sandbox, session, skill, subagent, subscriber, system prompt, token, tool`.split(
    /,\s+/,
  );

test.each(courses.map(({ outline, lessons }) => [outline.title, lessons]))(
  'in %s, a term is explained, in bold, in the paragraph where it first appears',
  (_, lessons) => {
    const known = new Set();
    const unexplained = [];
    function read(folder, text, learned) {
      for (const paragraph of text.replace(/```[^]*?```|`.*?`|"[^"]*"/g, '').split('\n\n')) {
        const words = paragraph.replace(/\s+/g, ' ');
        for (const term of TERMS.filter((term) => !learned.has(term))) {
          if (new RegExp(`\\*\\*${term}s?\\*\\*`, 'i').test(words)) learned.add(term);
          else if (new RegExp(`\\b${term}s?\\b`, 'i').test(words)) unexplained.push(`${folder}: ${term}`);
        }
      }
    }
    for (const { folder, introduction, prediction, exercise, hints, afterwards } of lessons) {
      read(folder, [introduction, prediction.question, ...prediction.options, exercise].join('\n\n'), known);
      read(folder, afterwards, known);
      // A learner may never open these, so they teach nothing that a later lesson can count on.
      for (const text of [prediction.explanation, ...hints]) read(folder, text, new Set(known));
    }
    expect(unexplained).toEqual([]);
  },
);

test('each field, method and fixed value that a solution needs is in its exercise or its starter', () => {
  const withoutComments = (code) => code.replace(/\/\*[^]*?\*\/|\/\/.*/g, '');
  const wordsIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.findLast(Boolean));
  const types = withoutComments(lessonTypes);
  const ours = new Set(wordsIn(types, /(\w+)\??[:(]|'(\w+)'/g));

  const missing = courses
    .flatMap(({ lessons }) => lessons)
    .flatMap(({ folder, introduction, exercise, answers }) => {
      const code = wordsIn(`${introduction}\n${exercise}`, /```([^]*?)```|`(.*?)`/g).join(' ');
      const shown = new Set(`${code} ${withoutComments(answers.starter)}`.match(/\w+/g));
      const used = wordsIn(withoutComments(answers.solution), /\w\)?\??\.(\w+)|[{,]\s+(\w+):|'(\w+)'/g);
      return [...new Set(used)]
        .filter((word) => ours.has(word) && !shown.has(word))
        .map((word) => `${folder}: ${word}`);
    });
  expect(missing).toEqual([]);
});

test('the first lesson shows an entry and a message, and the first lab names `facts.tools`', () => {
  const [[first], [lab]] = courses.map(({ lessons }) => lessons);
  expect(first.introduction).toContain("{ type: 'user', text:");
  expect(first.exercise).toContain("{ role: 'user', text:");
  expect(lab.exercise).toContain('`facts.tools`');
});
