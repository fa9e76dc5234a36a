import type { Kernel } from '../../kernel/kernel.ts';
import type { Exit, NodeJob } from '../../kernel/protocol.ts';
import type { Chunks, Instance, World } from '../../kernel/worker/chunks.ts';
import type { Compiler } from './compile/compiler.ts';
import type { Realm } from './realm.ts';

export interface Faults {
  onError?(error: unknown): void;
  onRejection?(reason: unknown, promise: Promise<unknown>): void;
  /** Calls back once every rejection so far has been reported. */
  afterReports(callback: () => void): void;
}

/** What outlives a process, so that the next one starts warm. */
export interface Engine {
  chunks: Chunks;
  world: World;
  faults: Faults;
  compiler: Compiler;
  realm: Realm;
  /** By their hash: see process/webassembly.ts. */
  compiledModules: Map<string, WebAssembly.Module>;
  /** Set inside `execSync`, where the browser's own promises cannot run: see blocking/world.ts. */
  blocking?: boolean;
}

export interface Surroundings extends Engine {
  job: NodeJob;
  kernel: Kernel;
  /** This process's own copy of the runtime. */
  instance: Instance;
}

/** Runs a process on built-in modules of its own. The caller lends it the realm. */
export function startProcess(job: NodeJob, kernel: Kernel, engine: Engine): Promise<Exit> {
  const { chunks, world, faults, compiler, realm, compiledModules, blocking } = engine;
  const instance = chunks.instance(world);
  const { runProcess } = instance.require<{ runProcess(given: Surroundings): Promise<Exit> }>('process');
  return runProcess({
    chunks,
    world,
    faults,
    compiler,
    realm,
    compiledModules,
    blocking,
    job,
    kernel,
    instance,
  });
}
