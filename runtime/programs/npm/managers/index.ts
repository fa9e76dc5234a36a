import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { isFolder, orMissing } from '../../../shell/files.ts';
import type { Options } from '../../../shell/options.ts';
import { joinPath } from '../../../shell/paths.ts';
import { type Installation, reportChanges } from '../apply.ts';
import type { Project } from '../project.ts';
import { isSilent } from '../scripts.ts';
import type { Workspace } from '../workspaces.ts';
import { installFromPnpm } from './pnpm-install.ts';
import { installFromYarn } from './yarn-install.ts';

const LOCKFILES = [
  ['npm', 'npm-shrinkwrap.json'],
  ['npm', 'package-lock.json'],
  ['pnpm', 'pnpm-lock.yaml'],
  ['yarn', 'yarn.lock'],
  ['bun', 'bun.lock'],
  ['bun', 'bun.lockb'],
] as const;

/** The package manager that a project belongs to, and its lockfile if it has one. */
export interface Manager {
  name: (typeof LOCKFILES)[number][0];
  lockfile?: string;
}

/** The lockfile decides, whichever command was typed. Where there are several, or none, package.json or the command does. */
export async function managerOf(call: Call, { root, manifest }: Project, command: string): Promise<Manager> {
  const names = await orMissing(call.fs.readdir(root));
  const present = LOCKFILES.filter(([, file]) => names?.includes(file));
  const declared = String(manifest.packageManager).split('@')[0];
  const hints = [declared, names?.includes('pnpm-workspace.yaml') ? 'pnpm' : undefined, command];
  const among = (choices: readonly (typeof LOCKFILES)[number][]): (typeof LOCKFILES)[number] | undefined =>
    hints.flatMap((hint) => choices.filter(([name]) => name === hint))[0];
  const [name, lockfile] = among(present) ?? present[0] ?? [among(LOCKFILES)?.[0] ?? 'npm'];
  return { name, lockfile };
}

/** Installs a project that another package manager has locked, or says why not. Answers false if it is not one. */
export async function installLocked(
  call: Call,
  { name, lockfile }: Manager,
  workspace: Workspace,
  installation: Installation,
  { mode, specs, options }: { mode: string; specs: string[]; options: Options },
): Promise<boolean> {
  const isLocked =
    name !== 'npm' && lockfile !== undefined && installation.config('package-lock') !== 'false';
  if (!isLocked && (await isFolder(call.fs, joinPath(installation.root, 'node_modules/.pnpm'))))
    throw new Failure(
      'node_modules was laid out by pnpm, and can be changed here only from a pnpm-lock.yaml. Nothing was changed. To install without one, remove node_modules first.',
    );
  if (!isLocked) return false;
  if (name === 'bun')
    throw new Failure(
      `this sandbox cannot read ${lockfile}, so nothing was changed. npm install --no-package-lock installs from package.json alone, and writes no lockfile.`,
    );
  if (specs.length > 0 || mode === 'update')
    throw new Failure(
      `this would change ${lockfile}, which this sandbox can install from but cannot write. Nothing was changed. Run it with ${name} on your own machine, or run a tool without installing it: npx NAME.`,
    );
  const installer = name === 'pnpm' ? installFromPnpm : installFromYarn;
  const { tree, changes } = await installer(call, workspace, installation);
  if (!isSilent(options)) await reportChanges(call, tree, changes);
  return true;
}
