import type { Kernel } from '../kernel.ts';
import type { Environment } from '../../programs/program.ts';
import { Compiler } from '../../programs/node/compile/compiler.ts';
import { startProcess, type Engine } from '../../programs/node/launch.ts';
import { Realm } from '../../programs/node/realm.ts';
import type { NodeJob } from '../protocol.ts';
import { RARE_MODULES } from '../script-graph.ts';
import type { Chunks } from './chunks.ts';
import { watchFaults } from './faults.ts';
import { needOf } from './need.ts';

/** A worker has one realm, so it has one engine. */
let engine: Engine | undefined;

export async function prepare(chunks: Chunks): Promise<Engine> {
  await chunks.fetch(['process']);
  if (engine) return engine;
  const faults = watchFaults();
  const compiler = new Compiler(chunks.instance(), faults.locate);
  chunks.instance().require('process');
  return (engine = {
    chunks,
    world: chunks.world,
    faults,
    compiler,
    realm: new Realm(),
    compiledModules: new Map(),
  });
}

export async function run(
  job: NodeJob,
  kernel: Kernel,
  { chunks, modulesAtHand }: Environment,
): Promise<boolean> {
  const ready = await prepare(chunks);
  if (!chunks.downloadSync && !chunks.complete) {
    const need = needOf(job, kernel.files);
    // `require` cannot wait for a download. If this one fails, only a program that needs it is told.
    if (need !== 'core' || modulesAtHand)
      await chunks.fetch(need === 'all' ? undefined : RARE_MODULES).catch(() => {});
  }
  const restore = ready.realm.enter();
  await startProcess(job, kernel, ready).finally(restore);
  return !ready.realm.spoiled;
}
