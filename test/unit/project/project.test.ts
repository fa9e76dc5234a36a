import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { affectsProject, readProject } from '../../../src/harness/project';
import { memoryFiles } from '../../support/memory-files';

const read = (files) => readProject(memoryFiles(files), Object.keys(files), 'embedded');
const withScript = (script) => ({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
const fence = '```';

/** As editors on each system save a file. */
const SAVED = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  (text) => text.replaceAll('\n', '\r'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
];

describe('instructions', () => {
  test('each folder gives its AGENTS.md, or else its CLAUDE.md, outermost first', async () => {
    const { instructions } = await read({
      'api/v1/agents.md': 'Deep.',
      'api/AGENTS.md': '\n',
      'api/CLAUDE.md': 'Api.',
      'CLAUDE.md': '@AGENTS.md',
      'AGENTS.md': '\ufeffRoot.\r\nMore.\r\n',
      'web/AGENTS.md': { link: 'gone.md' },
    });
    expect(instructions).toEqual([
      { path: 'AGENTS.md', text: 'Root.\nMore.' },
      { path: 'api/CLAUDE.md', text: 'Api.' },
      { path: 'api/v1/agents.md', text: 'Deep.' },
    ]);
  });

  test('imports are followed once each, and only to markdown inside the project', async () => {
    const kept = `@missing.md\n@../outside.md\n@.env\n${fence}\n@docs/a.md\n${fence}`;
    const { instructions } = await read({
      'CLAUDE.md': `@docs/a.md\n${kept}`,
      'docs/a.md': 'A\n@./b.md',
      'docs/b.md': 'B\n@../CLAUDE.md',
      '.env': 'KEY=1',
    });
    expect(instructions[0].text).toBe(`A\nB\n${kept}`);
  });
});

describe('skills', () => {
  const PATH = '.agents/skills/release/SKILL.md';
  const front = (lines) => `---\n${lines}\n---\n# Steps\n`;
  const described = (value) => front(`name: release\ndescription: ${value}`);

  test.each([
    ['a clean one', described('Ship it.'), 'Ship it.', undefined],
    ['an unquoted colon', described('Use when: shipping'), 'Use when: shipping', 'not valid YAML'],
    [
      'a colon over indented lines',
      described('Ship.\n  Use when: asked\n  nicely'),
      'Ship. Use when: asked nicely',
      'not valid YAML',
    ],
    ['quotes that do not end it', described('"Ship" it'), '"Ship" it', 'not valid YAML'],
    ['a folded description', described('>-\n  Ship\n  it.'), 'Ship it.', undefined],
    ['a literal description', described('|\n  Ship: it\n  now.'), 'Ship: it now.', undefined],
    ['indented lines', described('\n  Ship\n  it.'), 'Ship it.', undefined],
    ['a hash', described('Ship fix #12 too'), 'Ship fix #12 too', undefined],
    ['brackets', described('[beta]'), '[beta]', undefined],
    ['too long a description', described('😀'.repeat(1100)), '😀'.repeat(1024), '1,024'],
    ['blank lines first', `\n\n${described('Ship it.')}`, 'Ship it.', 'blank space'],
    ['spaces after the dashes', described('Ship it.').replaceAll('---', '---  '), 'Ship it.', undefined],
    ['a later rule', `${described('Ship it.')}\n---\ndescription: no\n---\n`, 'Ship it.', undefined],
    ['no body', '---\nname: release\ndescription: Ship it.\n---', 'Ship it.', undefined],
    ['no name', front('description: Ship it.'), 'Ship it.', 'no name'],
    ['unknown keys', front('name: release\nDescription: Ship it.\nversion: 2'), 'Ship it.', 'version'],
    ['allowed-tools', described('Ship it.\nallowed-tools: Bash(rm:*)'), 'Ship it.', 'cannot loosen'],
  ])('%s loads', async (_, text, description, warning) => {
    for (const save of SAVED) {
      const warnings = warning ? [expect.stringContaining(warning)] : [];
      expect((await read({ [PATH]: save(text) })).skills).toEqual([
        { name: 'release', description, path: PATH, warnings },
      ]);
    }
  });

  test('odd names load with warnings', async () => {
    const { skills } = await read({
      '.claude/skills/release/skill.md': front('name: Ship It\ndescription: Go.'),
    });
    expect(skills[0].name).toBe('Ship It');
    expect(skills[0].warnings.join(' ')).toMatch(/named SKILL\.md.*lower-case.*differs from its folder/);
  });

  test('a linked or copied skill is listed once', async () => {
    const { skills, brokenSkills } = await read({
      '.agents/skills/release': { link: '../../shared/release' },
      '.agents/skills/README.md': '',
      '.claude/skills/release/SKILL.md': described('Ship it.'),
      'shared/release/SKILL.md': described('Ship it.'),
    });
    expect([skills.map((skill) => skill.path), brokenSkills]).toEqual([['shared/release/SKILL.md'], []]);
  });

  test('one that cannot load is listed with the reason, and the others load', async () => {
    const { skills, brokenSkills } = await read({
      '.agents/skills/a/SKILL.md': '# Only a body',
      '.agents/skills/b/SKILL.md': '---\nname: b\n',
      '.agents/skills/c/SKILL.md': front('name: c'),
      '.agents/skills/loose.md': described('Lost.'),
      [PATH]: described('Ship it.'),
      '.claude/skills/release/SKILL.md': described('Another.'),
    });
    expect(skills).toHaveLength(1);
    const reasons = ['no front matter', 'no closing', 'no description', 'is a folder', 'same name'];
    expect(brokenSkills.map(({ reason }) => reason)).toEqual(
      reasons.map((reason) => expect.stringContaining(reason)),
    );
  });

  test('whatever its text, a skill never vanishes and a project always opens', async () => {
    const piece = fc.constantFrom(
      ...'--- \n \n name: description: : > | " \' # ## Testing ``` ` *a &a [ { - x npm \\ @a.md'.split(' '),
      ' ',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
        const text = pieces.join('');
        const { skills, brokenSkills } = await read({ [PATH]: front(text), 'AGENTS.md': `# Tests\n${text}` });
        expect(skills.length + brokenSkills.length).toBe(1);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe('the test command', () => {
  const WANTED = 'node --test test/*.js';

  test.each([
    `## Testing\n${fence}sh\n${WANTED}\n${fence}`,
    `### TESTS ###\n~~~console\n# all of them\n$ ${WANTED}  # fast\n✔ 3 passed\n~~~`,
    `## Testing instructions\nRun \`${WANTED}\` before you finish.`,
    `# 🧪 Test\n- ${WANTED}`,
    `## 4. Tests\n1. $ ${WANTED}`,
    `Testing\n-------\n\n    ${WANTED}`,
    `**Testing:**\n* Run ${WANTED} before committing.`,
    `## Testing\n- **All**: ${WANTED}`,
    `## Testing\n### Unit\n${fence}\nnpm install\nnpm run lint\nnode --test \\\n  test/*.js\n${fence}`,
    `## Testing\nWe use \`node\` and \`jest\`; see \`./test\`. A single file: \`node --test a.js\`. All: \`${WANTED}\``,
    `## Testing\nDo not run \`npm test\`, use \`${WANTED}\` or \`npx vitest --watch\`.`,
    `## Build\n${fence}\n# Testing\nnpm run build\n${fence}\n## Testing\n\`${WANTED}\`\n## Release\n\`npm run test:release\``,
  ])('is found in %j', async (text) => {
    for (const save of SAVED) {
      const { tests } = await read({ 'AGENTS.md': save(text), ...withScript('jest') });
      expect(tests).toMatchObject({
        runnable: true,
        command: WANTED,
        source: expect.stringContaining('AGENTS.md'),
      });
    }
  });

  test('says which of several it took, and keeps a cd before it', async () => {
    const text = `## Tests\n${fence}\ncd api\nnpm test\n${fence}\nAlso \`npm run lint\`.`;
    expect((await read({ 'CLAUDE.md': text })).tests).toEqual({
      runnable: true,
      command: 'cd api && npm test',
      source: 'CLAUDE.md, under “Tests”',
      others: ['npm run lint'],
    });
  });

  test.each([
    '',
    '## Testing\n- make sure that tests pass\n- go through each test',
    '## Testing\n`make test`',
  ])('is the package’s script where AGENTS.md is %j', async (text) => {
    const { tests } = await read({ 'AGENTS.md': text, ...withScript('node --test') });
    expect(tests).toMatchObject({ command: 'npm test', source: 'the test script in package.json' });
  });

  test.each([
    [{}, 'no test command'],
    [{ 'AGENTS.md': '## Testing\n`npm test`' }, 'no test command'],
    [{ 'pyproject.toml': '' }, 'has no tests'],
    [{ 'app.py': '' }, 'has no tests'],
    [{ 'AGENTS.md': '## Testing\n`cargo test`', ...withScript('jest') }, 'needs cargo'],
    [withScript('echo "Error: no test specified" && exit 1'), 'placeholder'],
    [withScript('npx playwright test'), 'needs playwright'],
    [withScript('echo ok'), 'proves nothing'],
    [withScript('jest || true'), 'proves nothing'],
    [{ 'package.json': '{' }, 'not valid JSON'],
  ])('cannot run in %j', async (files, reason) => {
    expect((await read(files)).tests).toEqual({ runnable: false, reason: expect.stringContaining(reason) });
  });
});

test('only a change that matters has the project read again', () => {
  const matter = ['AGENTS.md', 'a/claude.md', 'package.json', 'policy.json', '.claude/skills/a', 'go.mod'];
  expect([...matter, 'src/a.js', 'a/package.json'].filter(affectsProject)).toEqual(matter);
});
