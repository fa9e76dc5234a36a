import { NODE_VERSION } from '../arguments.ts';
import { unavailable } from '../errors.ts';
import type { Program } from '../program.ts';

const VERSIONS = {
  node: NODE_VERSION,
  v8: '13.6.233.17-node.49',
  uv: '1.52.1',
  modules: '137',
  napi: '10',
  openssl: '3.6.5',
  zlib: '1.3.2',
  unicode: '17.0',
  tabwright: 'embedded',
};

const ENVIRONMENT_FLAGS = `--require --import --loader --experimental-loader --conditions --no-warnings
  --disable-warning --enable-source-maps --experimental-vm-modules --experimental-import-meta-resolve
  --experimental-strip-types --experimental-transform-types --max-old-space-size --unhandled-rejections`;

const MEMORY_BYTES = 4 * 2 ** 30;

/** What `process` says of Node's build, the machine, and its own use of it. */
export function machineFacts(program: Program): object {
  const started = performance.now();
  const microseconds = (): number => Math.round((performance.now() - started) * 1000);
  const cpuUsage = (before = { user: 0 }): object => ({ user: microseconds() - before.user, system: 0 });
  const memory = (): number =>
    (globalThis.performance as { memory?: { usedJSHeapSize: number } }).memory?.usedJSHeapSize ?? 0;

  /** Node's private bindings. Packages still use these. */
  function binding(name: string): object {
    if (name === 'spawn_sync') return (program.spawnSyncBinding ??= { spawn() {} });
    if (name === 'natives') {
      const { builtinModules } = program.builtin<typeof import('node:module')>('module');
      return Object.fromEntries(builtinModules.map((module) => [module, '']));
    }
    if (name !== 'constants') throw unavailable(`process.binding('${name}')`);
    const constantsOf = (module: string): object => program.builtin<{ constants: object }>(module).constants;
    return { fs: constantsOf('fs'), os: constantsOf('os') };
  }

  return {
    version: `v${NODE_VERSION}`,
    versions: { ...VERSIONS },
    release: { name: 'node', lts: 'Krypton' },
    arch: 'x64',
    platform: 'linux',
    features: {
      inspector: false,
      uv: true,
      ipv6: true,
      tls: false,
      require_module: true,
      typescript: 'transform',
    },
    config: { target_defaults: {}, variables: {} },
    allowedNodeEnvironmentFlags: new Set(ENVIRONMENT_FLAGS.split(/\s+/)),
    debugPort: 9229,
    binding,
    // Loaders of native packages read the C library's kind from this.
    report: {
      excludeNetwork: false,
      getReport: () => ({
        header: { nodejsVersion: `v${NODE_VERSION}`, glibcVersionRuntime: '2.36' },
        sharedObjects: [],
      }),
    },
    uptime: () => microseconds() / 1e6,
    cpuUsage,
    threadCpuUsage: cpuUsage,
    resourceUsage: () => ({ userCPUTime: microseconds(), systemCPUTime: 0, maxRSS: memory() >> 10 }),
    memoryUsage: Object.assign(
      () => ({ rss: memory(), heapTotal: memory(), heapUsed: memory(), external: 0, arrayBuffers: 0 }),
      { rss: memory },
    ),
    constrainedMemory: () => 0,
    availableMemory: () => MEMORY_BYTES - memory(),
  };
}
