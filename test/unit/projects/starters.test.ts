import { expect, test } from 'vitest';
import { starterFiles } from '../../../src/demo/starter-files';
import { STARTERS } from '../../../src/demo/starters';
import { textsOf } from '../../support/files';

test.each(STARTERS)(
  'the $name starter has instructions, and a lockfile that names no registry',
  (starter) => {
    const files = textsOf(starterFiles(starter));
    expect(Object.keys(files)).toEqual(expect.arrayContaining(['.gitignore', starter.styles]));
    expect(files['AGENTS.md']).toContain('## Testing');

    if (starter.name === 'python') {
      expect(
        files['requirements.txt'].split('\n').filter((line) => !/^(#.*|\w+==[\d.]+|)$/.test(line)),
      ).toEqual([]);
      return;
    }
    const { dependencies, devDependencies } = JSON.parse(files['package.json']);
    const { '': root = {}, ...locked } = JSON.parse(files['package-lock.json']).packages;
    expect([root.dependencies, root.devDependencies]).toEqual([dependencies, devDependencies]);
    expect(Object.values(locked).filter(({ resolved, integrity }) => resolved || !integrity)).toEqual([]);
  },
);
