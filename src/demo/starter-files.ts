import { bundledFiles } from '../projects/examples';
import type { FileChange } from '../sandbox/sandbox';
import type { Starter } from './starters';

const SOURCES = import.meta.glob<string>('../../starters/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

export function starterFiles({ name, styles }: Starter): FileChange[] {
  const folder = `../../starters/${name}/`;
  return bundledFiles({ ...SOURCES, [folder + styles]: SOURCES['../../starters/style.css'] ?? '' }, folder);
}
