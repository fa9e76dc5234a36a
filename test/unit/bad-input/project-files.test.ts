// Skills, instructions, policies and courses of the kinds that `npm run fuzz` found fault with.
import { expect, test } from 'vitest';
import { readableText } from '../../../common/encodings';
import { pathMatcher } from '../../../common/path-pattern';
import { parsePolicyFile } from '../../../src/harness/policy/policy-file';
import { readProject } from '../../../src/harness/project';
import { parseSkill } from '../../../src/harness/project/skill';
import { readOutline } from '../../../src/workshop/course/course';
import { inFiles } from '../../../src/workshop/course/places';
import { memoryFiles } from '../../support/memory-files';

const SLOW_PATTERN = `${'**/a/'.repeat(12)}b`;
const skill = (yaml: string) => parseSkill('release/SKILL.md', `---\n${yaml}\n---\n`);
const lesson = (yaml: string, body = '') =>
  readOutline(
    inFiles({
      'course.md': '---\ntitle: Course\nlessons: one\n---\n',
      'one/lesson.md': `---\ntitle: One\n${yaml}\n---\n${body}\n\n## Exercise\n\nWrite it.\n`,
    }),
  );

test.each([
  ['description: *useful', '*useful'],
  [`deep:\n${'? '.repeat(7000)}\ndescription: useful`, 'useful'],
])('a skill whose YAML throws is read line by line (%#)', async (yaml, description) => {
  expect(await skill(yaml)).toMatchObject({ description });
});

test('front matter of over 16,000 characters is refused', async () => {
  const yaml = `description: useful\n${'|\n'.repeat(8000)}`;
  await expect(skill(yaml)).rejects.toThrow('within 16,000 characters');
  await expect(lesson(yaml)).rejects.toThrow('within 16,000 characters');
});

test.each([
  ['writes: *policy', 'lesson.md:3: YAML reads a value that starts with *'],
  ['writes: &a [*a]', 'lesson.md:3: writes: This is not one of'],
  [`writes: ${'['.repeat(15_000)}`, 'nests too deeply'],
  [`writes: ${'a'.repeat(5000)}`, /^.{0,400}$/],
])("a lesson's faulty front matter is explained (%#)", async (yaml, words) => {
  await expect(lesson(yaml)).rejects.toThrow(words);
});

test('a heading of a megabyte is read', async () => {
  const { lessons } = await lesson('writes: policy', `# A${'_'.repeat(1e6)}b`);
  expect(lessons[0].exercise).toBe('Write it.');
});

test('a megabyte of carriage returns is read as line ends', () => {
  expect(readableText(Buffer.from(`a\r\r\nb${'\r'.repeat(1e6)}c`))).toBe(`a\nb${'\n'.repeat(1e6)}c`);
});

test.each(['>   ', '- '])('a lesson may nest %s 50 deep, and no deeper', async (marker) => {
  const nested = (depth) => lesson('writes: policy', `${marker.repeat(depth)}a`);
  expect((await nested(50)).lessons).toHaveLength(1);
  for (const depth of [51, 50_000]) await expect(nested(depth)).rejects.toThrow('nest too deeply');
});

test.each([
  ['code', '`a` '.repeat(250_000)],
  ['backticks', `${'`'.repeat(1e6)}a\``],
  ['headings', '## Tests\n'.repeat(100_000)],
  ['an import', `@${'a/'.repeat(500_000)}b.md`],
  ['continued lines', `\`\`\`\n${'a \\\n'.repeat(250_000)}\`\`\``],
])('the test command is found after a megabyte of %s', async (_, filler) => {
  const files = { 'AGENTS.md': `## Testing\n${filler}\nRun \`node --test\`.` };
  const { tests } = await readProject(memoryFiles(files), Object.keys(files), 'embedded');
  expect(tests.command).toBe('node --test');
});

test.each([
  [[{ effect: 'deny', path: SLOW_PATTERN }], 'rules[0].path: A pattern may have'],
  [[{ effect: 'deny', command: 'a'.repeat(1001) }], 'rules[0].command: A pattern may have'],
  [[{ effect: 'deny', ['a'.repeat(5000)]: '' }], /^.{0,300}$/],
  [Array(1001).fill({ effect: 'deny' }), '1000'],
])('a policy file past a limit is refused (%#)', (rules, words) => {
  expect(parsePolicyFile(JSON.stringify({ rules })).problem).toMatch(words);
});

test("a link's rule that would take for ever throws, and so denies", () => {
  expect(() => pathMatcher(SLOW_PATTERN, 'any')).toThrow('too involved');
});
