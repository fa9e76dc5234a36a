import type { FileChange } from '../sandbox/sandbox';

const SOURCES = import.meta.glob<string>('../../examples/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The files of examples/NAME. One named `dot-env` becomes `.env`, which npm and dev servers would withhold. */
export function exampleFiles(name: string): FileChange[] {
  const folder = `../../examples/${name}/`;
  return Object.entries(SOURCES)
    .filter(([source]) => source.startsWith(folder))
    .map(([source, text]) => ({
      path: source.slice(folder.length).replace(/(^|\/)dot-/g, '$1.'),
      node: { kind: 'file', bytes: new TextEncoder().encode(text), executable: false },
    }));
}
