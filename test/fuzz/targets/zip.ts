import { openProject } from '../../../src/projects/open-project';
import { surveyProject } from '../../../src/projects/survey';
import { openZip } from '../../../src/projects/zip/read-zip';
import { mutateZip, zipOf, type Member } from '../archives';
import { mutateList, mutateText, several } from '../mutate';
import { emptyStore, useSessions } from '../stored';
import { Refusal, type Target } from '../target';

const SAMPLE: Member[] = [
  { name: 'shop/', text: '', mode: 0o40755 },
  { name: 'shop/.gitignore', text: 'dist/\n*.log\n!keep.log\nsrc/**/*.tmp\n[a-c]*.bak\n' },
  { name: 'shop/src/é.js', text: 'export const one = 1;\n'.repeat(5) },
  { name: 'shop/src/components/a-name-of-an-ordinary-length.test.js', text: '' },
  { name: `shop/${'a/'.repeat(30)}deep.js`, text: '' },
  { name: 'shop/run.sh', text: 'echo hello\n', mode: 0o100755 },
  { name: 'shop/latest', text: 'src/é.js', mode: 0o120777 },
  { name: 'shop/.env', text: 'KEY=value\n' },
  { name: 'shop/.git/config', text: '[remote "origin"]\n\turl = https://user:word@localhost/shop\n' },
];
const WORDS = [
  'a/',
  '../',
  'shop/',
  'src',
  '**/',
  '*',
  '*a',
  '**/*/',
  '[',
  '[z-a]',
  '\\',
  '!',
  '._',
  '__MACOSX',
];

export default {
  make(random) {
    function change(member: Member): Member {
      if (random.oneIn(10)) return { ...member, mode: random.pick(SAMPLE).mode };
      const field = random.pick(['name', 'text'] as const);
      return { ...member, [field]: mutateText(random, member[field], WORDS) };
    }
    const members = several(random, SAMPLE, (members) => mutateList(random, members, change));
    const zip = zipOf(members, random.pick([0, 1]));
    return random.oneIn(2) ? zip : several(random, zip, (zip) => mutateZip(random, zip));
  },
  async read(bytes) {
    const source = await openZip(new File([bytes], 'shop.zip'));
    const { found, problem } = await surveyProject(source, ['.git']);
    if (problem) throw new Refusal(problem);
    const store = emptyStore();
    await openProject(store, { source, origin: 'zip' }, { found, wanted: [] });
    await useSessions(store);
  },
} satisfies Target<Uint8Array>;
