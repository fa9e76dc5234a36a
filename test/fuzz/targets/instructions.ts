import { readProject } from '../../../src/harness/project';
import { memoryFiles } from '../../support/memory-files';
import { mutateText, several } from '../mutate';
import type { Target } from '../target';

const SAMPLES = [
  '# Shop\n\n@docs/style.md\n\n## Testing\n\nRun `node --test` before you finish, not `jest`.\n',
  'Tests\n-----\n\n```sh\n# all\ncd app\nCI=1 npm test \\\n  --silent\n```\n\n- **Lint**: npx eslint .\n',
];
const WORDS = [
  '\n## Testing\n',
  '```\n',
  '`',
  '`npm test`',
  '@AGENTS.md\n',
  'Run ',
  'A=b ',
  ' && ',
  '$(',
  'not ',
];

export default {
  make: (random) => several(random, random.pick(SAMPLES), (text) => mutateText(random, text, WORDS)),
  read(text) {
    const files = { 'AGENTS.md': text, 'docs/style.md': 'Be brief.\n@../AGENTS.md\n' };
    return readProject(memoryFiles(files), Object.keys(files), 'embedded');
  },
} satisfies Target<string>;
