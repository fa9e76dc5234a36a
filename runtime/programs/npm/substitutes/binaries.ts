import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { orMissing, readTextIfThere } from '../../../shell/files.ts';
import { folderOf } from '../../../shell/paths.ts';
import { readManifest } from '../project.ts';
import { packagesUsedBy } from './dependencies.ts';
import { prefetchSubstitutes } from './install.ts';
import { cannotRun, packageAt, substituteFor } from './table.ts';

/** An install script may have put a native program in the place of a package's script, as esbuild's does. */
export async function runNativeBinary(call: Call, path: string): Promise<void> {
  const place = packageAt(await call.fs.realpath(path));
  const native = place && (await orMissing(readManifest(call.fs, place.folder)));
  if (!native?.name)
    throw new Failure('cannot execute binary file: this sandbox runs only JavaScript and shell scripts', 126);
  const files = substituteFor(native)?.files;
  if (!files || (files !== 'all' && !files[place?.file ?? '']))
    throw new Failure(cannotRun(native.name), 126);
  // Node's loader finds the substitute.
  call.status = await call.spawn(['node', path, ...call.args]);
}

/** Without isolation a program cannot wait for a download, so what a package's command may need is fetched first. */
export async function fetchBeforeRunning(call: Call, path: string): Promise<void> {
  // pnpm and Windows have a shell script here, which names the real file.
  const script = /"\$basedir\/(\.\.\/[^"]+)"/.exec((await readTextIfThere(call.fs, path)) ?? '')?.[1];
  const file = await orMissing(call.fs.realpath(script ? `${folderOf(path)}/${script}` : path));
  const folder = packageAt(file ?? '')?.folder;
  const packages = folder ? [...(await packagesUsedBy(call.fs, [folder])).values()] : [];
  // A tool that needs threads will not start whatever is fetched.
  if (!packages.some((native) => substituteFor(native)?.needsThreads))
    await prefetchSubstitutes(call, packages);
}
