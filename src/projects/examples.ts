import { fileNode } from '../sandbox/nodes';
import type { FileChange } from '../sandbox/sandbox';
import { byPath } from './paths';

const SOURCES = import.meta.glob<string>('../../examples/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** Links are compressed against these, so a released example never changes: add a folder instead. */
export const EXAMPLE_NAMES = [...new Set(Object.keys(SOURCES).map((source) => source.split('/')[3] ?? ''))];

export function exampleFiles(name: string): FileChange[] {
  return bundledFiles(SOURCES, `../../examples/${name}/`);
}

/** The sources in one folder. One named `dot-env` becomes `.env`, which npm and dev servers would withhold. */
export function bundledFiles(sources: Record<string, string>, folder: string): FileChange[] {
  return Object.entries(sources)
    .filter(([source]) => source.startsWith(folder))
    .map(([source, text]): FileChange => ({
      path: source.slice(folder.length).replace(/(^|\/)dot-/g, '$1.'),
      node: fileNode(text),
    }))
    .sort(byPath);
}
