import { readdirSync, readFileSync } from 'node:fs';
import { readWhole } from '../../../src/workshop/course/course';
import { inZip } from '../../../src/workshop/course/places';
import { mutateZip, zipOf, type Member } from '../archives';
import { mutateList, mutateText, several } from '../mutate';
import { YAML_WORDS } from '../syntax';
import type { Target } from '../target';

const FOLDER = 'test/frozen/course-1';
const MEMBERS: Member[] = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(md|ts)$/.test(name))
  .sort()
  // The code is only read here. It runs in the sandbox.
  .map((name) => ({ name, text: name.endsWith('.md') ? readFileSync(`${FOLDER}/${name}`, 'utf8') : '' }));
const [PROSE, CODE] = ['.md', '.ts'].map((ending) => MEMBERS.filter(({ name }) => name.endsWith(ending)));
const WORDS = [
  ...YAML_WORDS,
  ...['title: ', 'lessons: ', 'writes: ', 'minutes: ', '\n## Exercise\n', '\n## Predict\n', '\n## Hints\n'],
  ...['- [x] ', '- [ ] ', '> ', '1. ', '```', '<!--', '-->', '**', '[a](', '[a]: b\n', '|', '<a '],
];

export default {
  make(random) {
    function change({ name, text }: Member): Member {
      if (random.oneIn(20)) return { name: mutateText(random, name), text };
      const split = random.oneIn(2) ? text.indexOf('\n---') + 5 : text.length;
      return { name, text: mutateText(random, text.slice(0, split), WORDS) + text.slice(split) };
    }
    const zip = zipOf(
      [...several(random, PROSE!, (prose) => mutateList(random, prose, change)), ...CODE!],
      0,
    );
    return random.oneIn(20) ? mutateZip(random, zip) : zip;
  },
  read: async (bytes) => readWhole(await inZip(new File([bytes], 'course.zip'))),
} satisfies Target<Uint8Array>;
