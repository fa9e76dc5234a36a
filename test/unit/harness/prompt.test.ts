import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { exampleFiles } from '../../../src/projects/examples';
import { BUILT_IN_TOOLS } from '../../../src/tools/coding-tools';
import { hosted, replies } from '../../support/hosted';

async function firstRequest(options) {
  const session = await hosted({ script: replies(), ...options });
  await session.run();
  return session.requests[0];
}

test('the default prompt and tool schemas take at most 1,000 tokens on the demo project, and the browser 150', async () => {
  const files = Object.fromEntries(exampleFiles('shop').map(({ path, node }) => [path, node]));
  const { messages, tools } = await firstRequest({ files });
  expect(tools).toHaveLength(BUILT_IN_TOOLS.length);
  expect(encode(messages[0].content).length + encode(JSON.stringify(tools)).length).toBeLessThanOrEqual(
    1_000,
  );
  expect(
    encode(JSON.stringify(tools.find((tool) => tool.function.name === 'browser'))).length,
  ).toBeLessThanOrEqual(150);
});

test.each(BUILT_IN_TOOLS.map(({ name }) => name))(
  'with %s switched off, no word about it remains',
  async (name) => {
    const word = new RegExp(`\\b${name}\\b`, 'i');
    expect(JSON.stringify(await firstRequest({}))).toMatch(word);
    expect(JSON.stringify(await firstRequest({ settings: { toolsOff: [name] } }))).not.toMatch(word);
  },
);

const PROJECT = {
  'AGENTS.md': 'Use tabs.',
  'api/AGENTS.md': 'Use spaces.',
  '.agents/skills/release/SKILL.md': '---\nname: release\ndescription: Cuts a release.\n---\nSECRET STEPS',
};

test("the prompt has the project's instructions, and of a skill only its name and description", async () => {
  const { content } = (await firstRequest({ files: PROJECT })).messages[0];
  expect(content).toMatch(
    /Use tabs\..*For files in api\/.*Use spaces\..*release \(\.agents\/skills\/release\/SKILL\.md\): Cuts a release\./s,
  );
  expect(content).not.toContain('SECRET STEPS');
});

test('instructions and skills can be switched off', async () => {
  const { content } = (await firstRequest({ files: PROJECT, settings: { agentsMd: false, skills: false } }))
    .messages[0];
  expect(content).not.toMatch(/Use tabs|Use spaces|release/);
});

test('instructions too long for a small window are clamped or named, and the request fits', async () => {
  const files = { 'AGENTS.md': 'A long rule. '.repeat(3_000), 'api/AGENTS.md': 'Use spaces.' };
  const { content } = (await firstRequest({ files, contextWindow: 4_096 })).messages[0];
  expect(content.length).toBeLessThan(3_000);
  expect(content).toContain('read the instructions nearest to it: AGENTS.md, api/AGENTS.md');
});

test('many long skills still fit a small window', async () => {
  const skill = (index) => [
    `.agents/skills/s${index}/SKILL.md`,
    `---\nname: s${index}\ndescription: ${'Does things. '.repeat(50)}\n---\n`,
  ];
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, index) => skill(index)));
  const { content } = (await firstRequest({ files, contextWindow: 4_096 })).messages[0];
  expect(content.match(/SKILL\.md/g)).toHaveLength(30);
  expect(content.length).toBeLessThan(3_000);
});
