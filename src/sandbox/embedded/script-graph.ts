import type { ScriptGraph } from './protocol.ts';

/** The named scripts, and all that they need. */
export function withImports(graph: ScriptGraph, names: string[]): string[] {
  const all = new Set(names);
  for (const name of all) for (const imported of graph[name] ?? []) all.add(imported);
  return [...all];
}
