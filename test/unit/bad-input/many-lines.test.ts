// `npm run fuzz` found that these took seconds to read.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blockReader } from '../../../src/components/markdown/blocks';
import { readExport } from '../../../src/share/sessions/read-export';
import { readProse } from '../../../src/workshop/course/prose';
import { DONE, replyTo } from '../model/support';

test('an export survives some stray lines, and is refused for a flood of them', async () => {
  const sample = readFileSync('test/frozen/export-v1.jsonl', 'utf8');
  const withStray = (count) => readExport(new File([sample, '\n:'.repeat(count)], 'x.jsonl'));
  expect((await withStray(100)).damage).toContain('100 lines could not be read.');
  await expect(withStray(10_001)).rejects.toThrow(/over 10,000 lines that are no part of an export/);
});

test('a lesson of too many lines is refused', () => {
  const lesson = (lines) => `## Exercise\n\n- One${'\nmore'.repeat(lines - 3)}`;
  expect(readProse('lesson.md', lesson(5_000), 1).exercise).toContain('One');
  expect(() => readProse('lesson.md', lesson(5_001), 1)).toThrow(/over 5,000 lines/);
});

test('an event may come in many lines', async () => {
  const lines = 'data: ,{}\n'.repeat(900);
  const event = `data: {"choices":[{"delta":{"content":"${'x'.repeat(100_000)}"}}\n${lines}data: ]}\n\n`;
  expect((await replyTo([event, DONE])).text).toHaveLength(100_000);
});

test('a reply of quotes within quotes is shown as it was written', () => {
  const text = `${'> '.repeat(51)}a`;
  expect(blockReader()(text)).toMatchObject([{ type: 'code', text }]);
});
