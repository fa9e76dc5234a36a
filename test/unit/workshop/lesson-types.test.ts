import lessonTypes from 'virtual:lesson-types';
import { expect, test } from 'vitest';

test('a lesson’s types are written out with the harness’s own fields and comments, and need no other file', () => {
  expect(lessonTypes).toContain('/** Unique within a session, whatever the server sent. */\n  id: string;');
  expect(lessonTypes).toContain("status: 'denied' | 'error' | 'interrupted' | 'ok';");
  expect(lessonTypes).not.toMatch(/^import |Pick<|EntryOf|eslint/m);
});
