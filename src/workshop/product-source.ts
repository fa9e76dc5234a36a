const SOURCES = import.meta.glob<string>(
  ['../../common/*.ts', '../harness/**/*.ts', '../tools/**/*.ts', '../worker/persist.ts'],
  { query: '?raw', import: 'default', eager: true },
);

/** Paths that courses written for the first release may name. */
const MOVED: Record<string, string> = {
  'worker/assemble.ts': 'harness/subagents.ts',
  'worker/runner.ts': 'harness/agent.ts',
  'harness/run-task.ts': 'harness/agent.ts',
  'harness/grant.ts': 'harness/create-run.ts',
  'harness/policy/vouched.ts': 'harness/policy/trusted.ts',
  'tools/subagents.ts': 'harness/subagents.ts',
};

/** One of the product's own files, by its path under src/. Load this module lazily: it holds them all. */
export function productSource(path: string): string | undefined {
  const present = MOVED[path] ?? path;
  return SOURCES[`../${present}`] ?? SOURCES[`../../${present}`];
}
