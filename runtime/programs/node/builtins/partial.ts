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
    schedulingPolicy: 2,
    isPrimary: true,
    isMaster: true,
    isWorker: false,
  }),
  dgram: () => lacking('dgram', 'createSocket Socket'),
  domain: () => ({ ...lacking('domain', 'create createDomain Domain'), active: null }),
  http2: () => ({
    ...lacking(
      'http2',
      `connect createServer createSecureServer Http2ServerRequest Http2ServerResponse
        getDefaultSettings getPackedSettings getUnpackedSettings performServerHandshake
        sensitiveHeaders`,
    ),
    constants: {},
  }),
  inspector: () => ({
    ...lacking('inspector', 'open close waitForDebugger Session console Network'),
    url: () => undefined,
  }),
  'inspector/promises': (program) => program.builtin('inspector'),
  perf_hooks: () => ({
    ...lacking(
      'perf_hooks',
      `createHistogram monitorEventLoopDelay Performance PerformanceObserverEntryList
        PerformanceResourceTiming`,
    ),
    constants: {},
    ...{
      performance: globalThis.performance,
      PerformanceObserver,
      PerformanceEntry,
      PerformanceMark,
      PerformanceMeasure,
    },
  }),
  repl: () => lacking('repl', 'start REPLServer writer Recoverable isValidSyntax builtinModules'),
  'test/reporters': () => lacking('test/reporters', 'spec tap dot junit lcov'),
  tls: () =>
    lacking(
      'tls',
      `connect createServer createSecureContext checkServerIdentity Server TLSSocket getCiphers
        rootCertificates convertALPNProtocols SecureContext createSecurePair`,
    ),
  trace_events: () => lacking('trace_events', 'createTracing getEnabledCategories'),
  tty: ({ job }) => ({
    ...lacking('tty', 'ReadStream WriteStream'),
    isatty: (fd: number) => (fd === 1 || fd === 2) && !!job.terminal,
  }),
  v8: () =>
    lacking(
      'v8',
      `serialize deserialize Serializer Deserializer getHeapStatistics getHeapSnapshot
        writeHeapSnapshot setFlagsFromString cachedDataVersionTag getHeapSpaceStatistics
        getHeapCodeStatistics DefaultSerializer DefaultDeserializer takeCoverage stopCoverage
        promiseHooks queryObjects startupSnapshot setHeapSnapshotNearHeapLimit GCProfiler`,
    ),
  wasi: () => lacking('wasi', 'WASI'),
  worker_threads: () => ({
    ...lacking(
      'worker_threads',
      `Worker BroadcastChannel receiveMessageOnPort markAsUntransferable moveMessagePortToContext
        postMessageToThread setEnvironmentData getEnvironmentData`,
    ),
    ...{
      isMainThread: true,
      parentPort: null,
      workerData: null,
      threadId: 0,
      resourceLimits: {},
      MessageChannel,
      MessagePort,
    },
  }),
};
