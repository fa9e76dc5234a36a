import { decode } from '../bytes.ts';
import type { Volume } from '../files/volume.ts';
import type { Kernel } from '../kernel.ts';
import { Compiler } from '../node/compile/compiler.ts';
import { startProcess, type Engine } from '../node/launch.ts';
import { Realm } from '../node/realm.ts';
import type { NodeJob } from '../protocol.ts';
import type { Chunks } from './chunks.ts';
import { watchFaults } from './faults.ts';

/** Words that a program must hold somewhere to reach the code that is not part of a first download. */
const NEEDS_MORE = /\b(child_process|crypto|zlib|fetch|net|dns|https?(?!:\/\/))\b|\.([cm]?ts|[jt]sx)\b/;
const SMALL_PROJECT_BYTES = 256 * 1024;

/** A worker has one realm, so it has one engine. */
let engine: Engine | undefined;

export async function prepare(chunks: Chunks): Promise<Engine> {
  await chunks.fetch(['process']);
  if (engine) return engine;
  const faults = watchFaults();
  const compiler = new Compiler(chunks.instance());
  chunks.instance().require('process');
  return (engine = { chunks, world: chunks.world, faults, compiler, realm: new Realm() });
}

/** Resolves with whether the worker is as good as new. */
export async function runNodeJob(
  job: NodeJob,
  kernel: Kernel,
  chunks: Chunks,
  scriptsAtHand: boolean,
): Promise<boolean> {
  const ready = await prepare(chunks);
  // `require` cannot wait for a download. If this one fails, only a program that needs it is told.
  if (!chunks.complete && (scriptsAtHand || mayNeedMore(job, kernel.files.volume))) {
    await chunks.fetch().catch(() => {});
  }
  const restore = ready.realm.enter();
  await startProcess(job, kernel, ready).finally(restore);
  return !ready.realm.spoiled;
}

function mayNeedMore({ args, stdin }: NodeJob, volume: Volume): boolean {
  if (volume.bytes + stdin.bytes.length > SMALL_PROJECT_BYTES || !stdin.ended) return true;
  const texts = [...args, decode(stdin.bytes)];
  volume.walk('/', (path, inode) => {
    texts.push(path);
    if (inode.kind === 'file' && !/\.(md|txt)$/.test(path)) texts.push(decode(inode.bytes));
  });
  return texts.some((text) => NEEDS_MORE.test(text));
}
