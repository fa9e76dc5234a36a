import { Failure } from '../../../shell/errors.ts';
import type { Tree } from '../tree.ts';
import type { Changes } from '../unpack.ts';

/** What an install from another package manager's lockfile wanted, and what it changed. */
export interface LockedInstall {
  tree: Tree;
  changes: Changes;
}

export class OutOfDate extends Failure {
  constructor(lockfile: string, name: string, spec: string, advice: string) {
    super(`${lockfile} does not match package.json: it lacks ${name}@${spec}. ${advice}`);
  }
}

export function notFromRegistry(lockfile: string, what: string): Failure {
  return new Failure(
    `${lockfile} has ${what}, which is not from a registry. This sandbox cannot install it, so nothing was changed.`,
  );
}
