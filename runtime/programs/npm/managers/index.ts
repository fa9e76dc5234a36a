import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { isFolder, orMissing } from '../../../shell/files.ts';
import { joinPath, relativePath } from '../../../shell/paths.ts';
import { type Installation, reportChanges } from '../apply.ts';
import { type Project, requireProject } from '../project.ts';
import { isSilent } from '../scripts.ts';
import { checkName, slotIn } from '../tree.ts';
import { type Workspace, workspaceAround } from '../workspaces.ts';
import { type LockedInstall, OutOfDate } from './locked.ts';
import { installFromPnpm } from './pnpm-install.ts';
import { type LockChange, relockWithPnpm } from './pnpm-relock.ts';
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

interface Request extends Omit<LockChange, 'command'> {
  mode: string;
}

function commandOf({ mode, specs }: Request): LockChange['command'] {
  if (mode === 'uninstall') return 'remove';
  if (mode === 'update') return 'update';
  return specs.length > 0 ? 'add' : 'install';
}

/** Follows pnpm-lock.yaml, after bringing it up to date where the command or package.json asks for that. */
async function installWithPnpm(
  call: Call,
  workspace: Workspace,
  installation: Installation,
  request: Request,
): Promise<LockedInstall> {
  const { mode, specs, options, edited } = request;
  const command = commandOf(request);
  if (command === 'install') {
    try {
      return await installFromPnpm(call, workspace, installation);
    } catch (error) {
      if (!(error instanceof OutOfDate) || mode === 'ci' || options.has('frozen-lockfile')) throw error;
    }
  }
  if (installation.config('save') === 'false')
    throw new Failure('pnpm installs only what it saves. Leave out --no-save. Nothing was changed.');
  await relockWithPnpm(call, workspace, installation, { ...request, command });

  const relocked = await workspaceAround(call, await requireProject(call, installation.root));
  const installed = await installFromPnpm(call, relocked, installation);
  for (const name of command === 'remove' ? specs : []) {
    for (const { root } of edited) {
      const place = slotIn(relativePath(installation.root, root), checkName(name));
      await call.fs.rm(joinPath(installation.root, place), { recursive: true, force: true });
      installed.changes.removed.push(place);
    }
  }
  return installed;
}

/** Installs a project that another package manager has locked, or says why not. Answers false if it is not one. */
export async function installLocked(
  call: Call,
  { name, lockfile }: Manager,
  workspace: Workspace,
  installation: Installation,
  request: Request,
): Promise<boolean> {
  const { mode, specs, options } = request;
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
  if (name === 'yarn' && (specs.length > 0 || mode === 'update'))
    throw new Failure(
      `this would change ${lockfile}, which this sandbox can install from but cannot write. Nothing was changed. Run it with ${name} on your own machine, or run a tool without installing it: npx NAME.`,
    );
  const installer = name === 'pnpm' ? installWithPnpm : installFromYarn;
  const { tree, changes } = await installer(call, workspace, installation, request);
  if (!isSilent(options)) await reportChanges(call, tree, changes);
  return true;
}
