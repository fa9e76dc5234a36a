import { edit, inOrder, read, runTests, saying, type Example } from './script-kit';

const SKILL = '.agents/skills/release/SKILL.md';

const followSkill = inOrder(
  [
    () =>
      saying('My prompt lists a skill for this, by name and description only. I will read it.', read(SKILL)),
    () => saying('It starts from the changelog.', read('CHANGELOG.md'), read('package.json')),
    ([, changelog = '', manifest = '']) => {
      const [version = '', major, minor, patch] = /(\d+)\.(\d+)\.(\d+)/.exec(manifest) ?? [];
      const adds = /Added/.test(changelog.split('## ')[1] ?? '');
      const next = adds ? `${major}.${Number(minor) + 1}.0` : `${major}.${minor}.${Number(patch) + 1}`;
      return saying(
        `The unreleased work ${adds ? 'adds something' : 'only fixes things'}, so by the skill this is ${next}.`,
        edit('package.json', version, next),
        edit('CHANGELOG.md', '## Unreleased\n', `## Unreleased\n\n## ${next}\n`),
      );
    },
    () => saying("The skill's last step.", runTests),
  ],
  'Released, the way this project does it.',
);

export const release: Example = {
  task: 'Cut a release.',
  script: (conversation) =>
    conversation.messages[0]?.text.includes(SKILL)
      ? followSkill(conversation)
      : { text: 'My prompt lists no skill for that, so I do not know how this project makes a release.' },
};
