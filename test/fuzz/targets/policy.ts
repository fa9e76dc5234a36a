import assert from 'node:assert';
import { catches } from '../../../src/harness/policy/match';
import { partsOf } from '../../../src/harness/policy/parts';
import { parsePolicyFile } from '../../../src/harness/policy/policy-file';
import { memoryFiles } from '../../support/memory-files';
import { mutateJson, mutateText, several } from '../mutate';
import { Refusal, type Target } from '../target';

const SAMPLE = JSON.stringify({
  rules: [
    { effect: 'deny', command: 'rm -rf "build" *', reason: 'Nothing is deleted here.' },
    { effect: 'ask', tool: 'write_*', path: 'src/**/[a-c]*.sql' },
    { effect: 'allow', path: '/docs' },
  ],
});
const WORDS = ['*', '*a', '**/', '[', '[z-a]', '\\', '"', "'", 'allow', 'deny'];
const FILE = 'src/database/migrations/a-name-of-an-ordinary-length.sql';
const PARTS = await partsOf(
  { tool: 'write_file', effect: 'command', command: `rm -rf build > ${FILE}` },
  memoryFiles({ [FILE]: '' }),
);

export default {
  make: (random) =>
    several(random, SAMPLE, (text) => (random.oneIn(8) ? mutateText : mutateJson)(random, text, WORDS)),
  read(text) {
    const policy = parsePolicyFile(text);
    if ('problem' in policy) throw new Refusal(policy.problem);
    for (const rule of policy.rules) {
      assert(rule.effect !== 'allow', 'a project loosened the policy');
      for (const part of PARTS) catches(rule, 'write_file', part);
    }
  },
} satisfies Target<string>;
