import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { orMissing } from '../../../shell/files.ts';
import { readManifest } from '../project.ts';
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
