import type { Call } from '../../../shell/call.ts';
import { Failure, systemError } from '../../../shell/errors.ts';
import { orMissing, type Stat } from '../../../shell/files.ts';
import { folderOf } from '../../../shell/paths.ts';

export function required(operands: string[]): string[] {
  if (operands.length === 0) throw new Failure('missing operand');
  return operands;
}

export async function requireParent(call: Call, name: string): Promise<void> {
  if (!(await call.fs.stat(folderOf(call.path(name)))).isDirectory) throw systemError('ENOTDIR');
}

export const lookAt = (call: Call, name: string): Promise<Stat | undefined> =>
  orMissing(call.fs.lstat(call.path(name)));
