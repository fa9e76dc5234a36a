import type { ScriptGraph } from './protocol.ts';

/** What a first `npm test` needs, in two downloads. The runtime is ready for commands once it has the first. */
export const FIRST_SCRIPTS = {
  boot: ['supervisor', 'starter', 'worker', 'shell'],
  node: ['engine', 'process'],
};

/** The parts of `node` that few programs need, and that a first download leaves out. */
export const RARE_MODULES = [
  'typescript',
  'crypto',
  'keys',
  'zlib',
  'network',
  'fetch',
  'extras',
  'threads',
  'wasi',
  'vm',
  'async_hooks',
  'source-maps',
  'time-zone',
  'test-extras',
];

/** The named scripts, and all that they need. */
export function withImports(graph: ScriptGraph, names: string[]): string[] {
  const all = new Set(names);
  for (const name of all) for (const imported of graph[name]?.imports ?? []) all.add(imported);
  return [...all];
}
