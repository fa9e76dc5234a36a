import { resolve } from 'node:path';
import { normalizePath, type Plugin, type Rolldown } from 'vite';

const source = (path: string): string => normalizePath(resolve('src', path));

const WORKER = source('worker/harness.worker.ts');
const HOME = source('main.ts');
const SESSION = ['routes/Session.svelte', 'routes/Demo.svelte'].map(source);
const PRELOAD_HELPER = '\0vite/preload-helper.js';

/**
 * Builds the harness worker along with the page. Vite would build it apart, and a visitor would download
 * zod, the store and the log twice.
 */
export function workerSharesChunks(): Plugin {
  return {
    name: 'worker-shares-chunks',
    apply: 'build',
    enforce: 'pre',
    resolveId: (id) => (id.endsWith('/harness.worker.ts?worker&url') ? '\0harness-worker-url' : undefined),
    load(id) {
      if (id !== '\0harness-worker-url') return undefined;
      const file = this.emitFile({ type: 'chunk', id: WORKER, name: 'harness.worker' });
      return `export default import.meta.ROLLUP_FILE_URL_${file};`;
    },
    // Vite wraps each `import()` in a helper that takes it for granted that there is a page.
    transform(code, id) {
      if (id !== PRELOAD_HELPER) return undefined;
      const guarded = code.replace('deps.length > 0', '$& && globalThis.document');
      if (guarded === code) this.error("Vite's preload helper has changed, and would fail in the worker.");
      return guarded.replace('window.dispatchEvent', 'globalThis.dispatchEvent');
    },
    generateBundle(_, bundle) {
      const chunks = new Map(
        Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file]] : [])),
      );
      const entries = [...chunks.values()].filter(({ facadeModuleId }) => facadeModuleId === WORKER);
      const loaded = reach(
        entries.map(({ fileName }) => fileName),
        (name) => [...(chunks.get(name)?.imports ?? []), ...(chunks.get(name)?.dynamicImports ?? [])],
      );
      const forPage = [...loaded].find((name) =>
        chunks.get(name)?.moduleIds.some((id) => id.includes('svelte')),
      );
      if (forPage) this.error(`The harness worker would load ${forPage}, which holds code for the page.`);
    },
  };
}

/** GitHub Pages, when it publishes a branch, leaves out each file whose name starts with an underscore. */
export const chunkFileNames = ({ name }: { name: string }): string =>
  `assets/${name.replace(/^_+/, '')}-[hash].js`;

/** What a first visit needs comes as a few files. As a hundred it compresses far worse, and each costs time. */
export function firstVisitChunks(): (id: string, graph: Rolldown.ChunkingContext) => string | undefined {
  let chunkOf: ((id: string) => string | undefined) | undefined;
  return (id, graph) => (chunkOf ??= planChunks(graph))(id);
}

function planChunks(graph: Rolldown.ChunkingContext): (id: string) => string | undefined {
  const atOnce = (id: string): string[] => graph.getModuleInfo(id)?.importedIds ?? [];
  const ever = (id: string): string[] => [
    ...atOnce(id),
    ...(graph.getModuleInfo(id)?.dynamicallyImportedIds ?? []),
  ];
  const [home, session, page] = [reach([HOME], atOnce), reach(SESSION, atOnce), reach([HOME], ever)];
  const [workerStart, worker] = [reach([WORKER], atOnce), reach([WORKER, PRELOAD_HELPER], ever)];

  // The worker can load no chunk that holds page code, so what both use is kept apart.
  return (id) => {
    if (id === HOME) return undefined;
    if (home.has(id)) return worker.has(id) ? 'base' : 'home';
    if (session.has(id)) return worker.has(id) ? 'core' : 'session';
    const hasOtherUser =
      page.has(id) || graph.getModuleInfo(id)?.importers.some((other) => !workerStart.has(other));
    return workerStart.has(id) && hasOtherUser ? 'core' : undefined;
  };
}

function reach(roots: string[], next: (id: string) => string[]): Set<string> {
  const all = new Set(roots);
  for (const id of all) for (const found of next(id)) all.add(found);
  return all;
}
