import type { Script } from '../model/scripted';
import { edit, inOrder, read, resultsOf, runTests, saying, type Example } from './script-kit';

const FILES = ['src/email.js', 'src/pages.js', 'src/scores.js'];
const REVIEW = /^Review (\S+) for bugs\.$/;

/** What the scripted reviewers know to look for. */
const FAULTS = [
  {
    path: 'src/pages.js',
    code: 'Math.floor',
    fix: 'Math.ceil',
    finding: 'drops a last page that is not full',
  },
  { path: 'src/scores.js', code: '.sort()', fix: '.sort((a, b) => a - b)', finding: 'sorts numbers as text' },
];

const lead = inOrder(
  [
    () =>
      saying('Each file gets a reviewer with a fresh context.', {
        name: 'fan_out',
        arguments: { tasks: FILES.map((path) => `Review ${path} for bugs.`) },
      }),
    ([reports = '']) => {
      const found = FAULTS.filter(({ finding }) => reports.includes(finding));
      const text = `Only their answers came back to me. They found ${found.length} bugs.`;
      return saying(text, ...found.map(({ path, code, fix }) => edit(path, code, fix)));
    },
    () => saying('Now the tests.', runTests),
  ],
  'Reviewed, and fixed what the reviewers found.',
);

const script: Script = (conversation) => {
  const path = REVIEW.exec(conversation.messages.find(({ role }) => role === 'user')?.text ?? '')?.[1];
  if (!path) return lead(conversation);
  const [code] = resultsOf(conversation.messages);
  if (code === undefined) return saying('', read(path));
  const fault = FAULTS.find((known) => known.path === path && code.includes(known.code));
  return { text: fault ? `\`${fault.code}\` in ${path} ${fault.finding}.` : `I found nothing in ${path}.` };
};

export const accounts: Example = { task: 'Review each file in src, and fix what is found.', script };
