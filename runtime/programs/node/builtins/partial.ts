import { lacking } from '../errors.ts';
import type { Program } from '../program.ts';

/**
 * Modules whose real work a browser cannot do. Packages import them on paths that they never take, so each can be
 * loaded and answers what it truthfully can; the rest throws when called.
 */
export const PARTIAL_MODULES: Record<string, (program: Program) => object> = {
  cluster: () => ({
    ...lacking('cluster', 'fork setupPrimary setupMaster disconnect Worker'),
    workers: {},
    settings: {},
    ...{ schedulingPolicy: 2, SCHED_NONE: 1, SCHED_RR: 2 },
    isPrimary: true,
    isMaster: true,
    isWorker: false,
  }),
  dgram: () => lacking('dgram', 'createSocket Socket'),
  domain: () => ({ ...lacking('domain', 'create createDomain Domain'), active: null }),
  inspector: () => ({
    ...lacking('inspector', 'open close waitForDebugger Session console Network NetworkResources DOMStorage'),
    url: () => undefined,
  }),
  'inspector/promises': (program) => program.builtin('inspector'),
  repl: () =>
    lacking(
      'repl',
      'start REPLServer writer Recoverable isValidSyntax builtinModules REPL_MODE_SLOPPY REPL_MODE_STRICT',
    ),
  sea: () => ({ ...lacking('sea', 'getAsset getAssetAsBlob getAssetKeys getRawAsset'), isSea: () => false }),
  'test/reporters': () => lacking('test/reporters', 'spec tap dot junit lcov'),
  trace_events: () => lacking('trace_events', 'createTracing getEnabledCategories'),
};
