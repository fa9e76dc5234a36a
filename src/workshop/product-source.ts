const SOURCES = import.meta.glob<string>(
  ['../common/*.ts', '../harness/**/*.ts', '../tools/**/*.ts', '../worker/{assemble,persist,runner}.ts'],
  { query: '?raw', import: 'default', eager: true },
);

/** One of the product's own files, by its path under src/. Load this module lazily: it holds them all. */
export function productSource(path: string): string | undefined {
  return SOURCES[`../${path}`];
}
