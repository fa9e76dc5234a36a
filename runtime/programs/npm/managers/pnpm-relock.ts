import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import type { Options } from '../../../shell/options.ts';
import { joinPath, relativePath } from '../../../shell/paths.ts';
import type { Installation } from '../apply.ts';
import { download } from '../exec.ts';
import type { Project } from '../project.ts';
import { VERSIONS } from '../scripts.ts';
import type { Workspace } from '../workspaces.ts';
import { withLocalRegistry } from './local-registry.ts';
import { readPnpmLock } from './pnpm-lock.ts';

/** The last pnpm that writes format 6. A newer one would convert the lockfile. */
const FOR_FORMAT_6 = '8.15.9';

const FLAGS = { D: '-D', O: '-O', P: '-P', 'save-peer': '--save-peer', 'save-exact': '-E' };

const UNUSED_MODULES = 'node_modules/.unused';

const SETTINGS = [
  '--lockfile-only',
  '--config.ignore-scripts=true',
  '--loglevel=error',
  '--config.frozen-lockfile=false',
  '--config.ignore-workspace-root-check=true',
  '--config.manage-package-manager-versions=false',
  '--config.update-notifier=false',
  '--config.fetch-retries=0',
  '--config.store-dir=/home/user/.pnpm-store',
  // The project's own node_modules belongs to a store on the user's machine, and pnpm would refuse it.
  `--config.modules-dir=${UNUSED_MODULES}`,
];

export interface LockChange {
  command: 'install' | 'add' | 'remove' | 'update';
  specs: string[];
  options: Options;
  /** The projects whose package.json the command is about. */
  edited: Project[];
}

/** The real pnpm changes package.json and pnpm-lock.yaml, so both are as it would write them. It installs nothing. */
export async function relockWithPnpm(
  call: Call,
  workspace: Workspace,
  { root, releases }: Installation,
  { command, specs, options, edited }: LockChange,
): Promise<void> {
  const { format } = await readPnpmLock(call.fs, root);
  const version = format < 7 ? FOR_FORMAT_6 : VERSIONS.pnpm;
  const [pnpm] = await download(call, [`pnpm@${version}`]);
  const program = `${pnpm?.root}/node_modules/pnpm/bin/pnpm.cjs`;
  const flags = Object.entries(FLAGS).flatMap(([key, flag]) =>
    command === 'add' && options.has(key) ? flag : [],
  );
  if (command === 'update' && options.has('recursive')) flags.push('--recursive');
  for (const project of edited) {
    const args = [command, ...specs, ...flags, `--dir=${project.root}`, ...SETTINGS];
    const status = await withLocalRegistry(call, releases, (url) =>
      call.spawn([program, ...args, `--config.registry=${url}`]),
    );
    for (const other of [workspace.project, ...workspace.members])
      await call.fs.rm(joinPath(other.root, UNUSED_MODULES), { recursive: true, force: true });
    if (status !== 0)
      throw new Failure(
        `pnpm ${command} failed in ${relativePath(root, project.root) || 'the project'}, so nothing was installed.`,
        status,
      );
  }
}
