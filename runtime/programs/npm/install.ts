import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import type { Options } from '../../shell/options.ts';
import { baseName, joinPath, relativePath } from '../../shell/paths.ts';
import { applyTree, type Installation, reportChanges } from './apply.ts';
import { type Config, readConfig } from './config.ts';
import { withFlags } from './graph.ts';
import { isSameTree, type Lockfile, readLockfile, writeLockfile } from './lockfile.ts';
import { installLocked, type Manager, managerOf } from './managers/index.ts';
import { overridesOf } from './overrides.ts';
import { isForPlatform } from './platform.ts';
import { findProject, type Project, readManifest, requireProject, writeJson } from './project.ts';
import { Releases } from './releases.ts';
import { resolveTree, slotOfMember, type Source } from './resolve.ts';
import { isSilent } from './scripts.ts';
import { addDependency, removeDependency, settleDependency } from './specs.ts';
import { type Entry, entryOf, isInstalled, lookUp, nameAt, readInstalled, type Tree } from './tree.ts';
import { chooseMembers, type Workspace, workspaceAround } from './workspaces.ts';

export type Mode = 'install' | 'ci' | 'uninstall' | 'update';

interface Job extends Installation {
  mode: Mode;
  workspace: Workspace;
  manager: Manager;
  /** The projects whose package.json the command is about, and the packages that it names. */
  edited: Project[];
  names: string[];
}

/** `npm ci` may use only what is locked. */
const NOTHING_NEW: Source = {
  async entryFor(name, spec) {
    throw new Failure(
      `package-lock.json does not match package.json: it lacks ${name}@${spec}. Run npm install.`,
    );
  },
};

function omittedBy(call: Call, options: Options, config: Config): string[] {
  const isProduction = config('production') === 'true' || call.env.NODE_ENV === 'production';
  const asked = [...options.all('omit'), config('omit') ?? '', isProduction ? 'dev' : ''];
  return asked.filter((kind) => kind !== '' && !options.all('include').includes(kind));
}

/** Without a lockfile, what is installed stays where it fits. The registry has the checksums that the folder lacks. */
async function installedWithChecksums(call: Call, { root, releases }: Job): Promise<Tree> {
  const installed = await readInstalled(call.fs, root);
  const entries = [...installed].map(async ([place, entry]): Promise<[string, Entry]> => {
    const spec = `npm:${entry.name ?? nameAt(place)}@${entry.version}`;
    return [place, (!entry.link && (await orMissing(releases.entryFor(nameAt(place), spec)))) || entry];
  });
  return new Map(await Promise.all(entries));
}

async function resolveJob(
  call: Call,
  job: Job,
  locked: Lockfile | undefined,
  writesLock: boolean,
): Promise<Tree> {
  const { mode, workspace, manager, edited, names, config, root } = job;
  const { manifest } = workspace.project;
  const places = edited.map((project) => relativePath(root, project.root));
  const known = async (): Promise<Tree> =>
    locked?.tree ?? (writesLock ? installedWithChecksums(call, job) : readInstalled(call.fs, root));
  const overrides = {
    npm: manifest.overrides,
    pnpm: workspace.overrides ?? Object(manifest.pnpm).overrides,
    yarn: manifest.resolutions,
    bun: manifest.overrides,
  }[manager.name];
  return resolveTree(call, {
    ...workspace,
    source: mode === 'ci' ? NOTHING_NEW : job.releases,
    known: mode === 'update' && names.length === 0 ? undefined : await known(),
    overrides: overridesOf(overrides, manifest, workspace.catalogs),
    ignored: config('legacy-peer-deps') === 'true' ? ['peer', 'optional peer'] : [],
    isRequested: (from, name) =>
      names.includes(name) && (mode === 'update' || (mode === 'install' && places.includes(from))),
  });
}

/** A registry's short metadata lacks two things that a lockfile records: the licence, and the C library. */
async function complete(call: Call, { root, releases }: Job, entries: [string, Entry][]): Promise<void> {
  const lacking = entries.filter(([place, entry]) => isInstalled(place) && !entry.link && !entry.license);
  await Promise.all(
    lacking.map(async ([place, entry]) => {
      const { name = nameAt(place), version = '' } = entry;
      const present = await orMissing(readManifest(call.fs, joinPath(root, place)));
      const manifest =
        present?.version === version ? present : await orMissing(releases.release(name, version, 'full'));
      const { license, libc } = entryOf(manifest ?? {});
      Object.assign(entry, { license, libc });
    }),
  );
}

/** What a package bundles is known only once it is unpacked. */
async function withBundled(call: Call, { root, workspace }: Job, tree: Tree, added: string[]): Promise<Tree> {
  const bundlers = added.filter((place) => tree.get(place)?.bundleDependencies);
  const inside = [...(await readInstalled(call.fs, root, bundlers))].filter(([place]) => !tree.has(place));
  if (inside.length === 0) return tree;
  const whole = new Map([
    ...tree,
    ...inside.map(([place, entry]) => [place, { ...entry, inBundle: true }] as const),
  ]);
  return withFlags(whole, ['', ...workspace.members.map(slotOfMember)]);
}

/** Follows the setting, or else the lockfile that was made with it. */
function omitsAddresses(config: Config, locked: Lockfile | undefined): boolean {
  const packages = [...(locked?.tree.values() ?? [])].filter((entry) => entry.integrity);
  const isHabit = packages.length > 0 && packages.every((entry) => !entry.resolved);
  return config('omit-lockfile-registry-resolved') === 'true' || isHabit;
}

async function installResolved(call: Call, job: Job, options: Options): Promise<void> {
  const { fs } = call;
  const { mode, workspace, manager, edited, names, config, root } = job;
  const usesLock = manager.name === 'npm' && config('package-lock') !== 'false';
  const lockPath = joinPath(root, manager.lockfile ?? 'package-lock.json');
  const locked = usesLock ? await readLockfile(fs, lockPath) : undefined;
  if (mode === 'ci' && !locked)
    throw new Failure(
      `a clean install needs a ${manager.name === 'npm' ? 'package-lock.json' : 'lockfile'}. Run ${call.name} install.`,
    );
  const saves = config('save') !== 'false' && mode !== 'ci';

  let tree = await resolveJob(call, job, locked, usesLock && saves);
  const fresh = [...tree].filter(([place, { version }]) => locked?.tree.get(place)?.version !== version);
  await complete(
    call,
    job,
    fresh.filter(([, entry]) => isForPlatform(entry) && (usesLock || config('os'))),
  );
  const changes = options.has('package-lock-only')
    ? { added: [], removed: [] }
    : await applyTree(call, tree, job);

  for (const { root: folder, manifest } of saves && mode !== 'update' && names.length > 0 ? edited : []) {
    const place = relativePath(root, folder);
    for (const name of mode === 'install' ? names : []) {
      const found = tree.get(lookUp(tree, place, name) ?? '\0');
      const { version } = (found?.link ? tree.get(found.resolved ?? '') : found) ?? {};
      if (version) settleDependency(manifest, name, version, config);
    }
    tree.set(place, { ...tree.get(place), ...entryOf(manifest) });
    await writeJson(fs, joinPath(folder, 'package.json'), manifest);
  }
  if (usesLock && saves && !(locked && isSameTree(tree, locked.tree))) {
    await complete(
      call,
      job,
      fresh.filter(([, entry]) => !isForPlatform(entry)),
    );
    tree = await withBundled(call, job, tree, changes.added);
    if (omitsAddresses(config, locked))
      for (const [, entry] of tree) if (/^https?:/.test(entry.resolved ?? '')) entry.resolved = undefined;
    await writeLockfile(fs, lockPath, workspace.project, { version: locked?.version ?? 3, tree });
  }
  if (isSilent(options)) return;
  await reportChanges(call, tree, changes);
  if (manager.name !== 'npm' && !manager.lockfile)
    await call.complain(`warn no lockfile was written, as this sandbox cannot write ${manager.name}'s`, 0);
}

export async function install(call: Call, mode: Mode, specs: string[], options: Options): Promise<void> {
  if (options.has('g')) throw new Failure('this sandbox has no global packages. Use npx, or npm install -D.');
  const folder = call.path(options.get('prefix') ?? '.');
  const nearest =
    specs.length > 0
      ? ((await findProject(call.fs, folder)) ?? { root: folder, manifest: {} })
      : await requireProject(call, folder);
  const workspace = await workspaceAround(call, nearest);
  const { project, members } = workspace;
  const { root } = project;
  const config = await readConfig(call, root, options);
  const manager = await managerOf(call, project, baseName(call.name));
  const installation: Installation = {
    root,
    config,
    releases: new Releases(call),
    omitted: omittedBy(call, options, config),
    afresh: mode === 'ci',
  };
  const edited = options.has('w', 'workspaces')
    ? chooseMembers(call, members, options.all('w'))
    : [members.find((member) => member.root === nearest.root) ?? project];
  if (await installLocked(call, manager, workspace, installation, { mode, specs, options, edited })) return;

  const names = mode === 'install' ? [] : specs;
  for (const target of edited) {
    for (const spec of mode === 'install' ? specs : [])
      names.push(await addDependency(call, spec, target, options));
    for (const name of mode === 'uninstall' ? specs : []) removeDependency(target.manifest, name);
  }
  await installResolved(call, { ...installation, mode, workspace, manager, edited, names }, options);
}
