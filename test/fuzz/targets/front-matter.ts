import assert from 'node:assert';
import { parseSkill } from '../../../src/harness/project/skill';
import { mutateText, several } from '../mutate';
import { YAML_WORDS } from '../syntax';
import type { Target } from '../target';

const SAMPLES = [
  '---\nname: release\ndescription: How to cut a release. Use when asked to publish.\n---\n\nSteps.\n',
  '---\nname: "release"\ndescription: >\n  Two\n  lines\nmetadata:\n  tags: [a, b]\nallowed-tools: Bash\n---\n',
  '\n---\n  name: release\n  description: Use when: issue #12 [beta]\n...\n',
];

export default {
  make: (random) => several(random, random.pick(SAMPLES), (text) => mutateText(random, text, YAML_WORDS)),
  async read(text) {
    const { name, description } = await parseSkill('.agents/skills/release/SKILL.md', text);
    assert(name && description && [...description].length <= 1024, 'a skill is unfit for the prompt');
  },
} satisfies Target<string>;
