import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { isFolder, orMissing } from '../../../shell/files.ts';
import { joinPath, relativePath, resolvePath } from '../../../shell/paths.ts';
import { type Installation, unpackWithSubstitutes } from '../apply.ts';
import { edgesOf, isPeer } from '../graph.ts';
import { isForPlatform, suitsTarget } from '../platform.ts';
import { readManifest } from '../project.ts';
import { fulfils } from '../releases.ts';
import { checkName, type Entry, slotIn, type Tree } from '../tree.ts';
import type { Workspace } from '../workspaces.ts';
import { type LockedInstall, notFromRegistry, OutOfDate } from './locked.ts';
import { folderNameOf, keyOf, type PnpmLock, readPnpmLock } from './pnpm-lock.ts';

const LOCKFILE = 'pnpm-lock.yaml';
const STORE = 'node_modules/.pnpm';

/** pnpm's layout: each package once in the store, with links to its dependencies beside it. */
class Layout {
  readonly tree: Tree = new Map();
  /** By place: the patch file that it gets. */
  readonly patches = new Map<string, string>();
  readonly #lock: PnpmLock;
  readonly #isWanted: (name: string, entry: Entry) => boolean;

  constructor(lock: PnpmLock, isWanted: (name: string, entry: Entry) => boolean) {
    this.#lock = lock;
    this.#isWanted = isWanted;
  }

  /** `from` is the folder that gets the link, and `base` the one that a `link:` counts from. */
  link(from: string, name: string, version: string, base = ''): void {
    const resolved = version.startsWith('link:')
      ? relativePath('/root', resolvePath(`/root/${base}`, version.slice('link:'.length)))
      : this.#store(keyOf(name, version));
    const place = slotIn(from, checkName(name));
    if (resolved !== undefined && !this.tree.has(place)) this.tree.set(place, { link: true, resolved });
  }

  #store(key: string): string | undefined {
    const locked = this.#lock.packages.get(key);
    if (!locked || !/^\d/.test(locked.version)) throw notFromRegistry(LOCKFILE, key);
    const { name, version, resolution, dependencies, optionalDependencies, patch, ...facts } = locked;
    const entry = { ...facts, version, optionalDependencies, integrity: resolution?.integrity };
    const home = `${STORE}/${folderNameOf(key)}`;
    const place = slotIn(home, checkName(name));
    if (!this.#isWanted(name, entry)) return undefined;
    if (this.tree.has(place)) return place;
    if (patch === '')
      throw new Failure(`${LOCKFILE} does not say which patch ${name} gets. Nothing was changed.`);
    this.tree.set(place, entry);
    if (patch) this.patches.set(place, patch);
    for (const [other, theirs] of Object.entries({ ...dependencies, ...optionalDependencies }))
      this.link(home, other, theirs);
    // Packages that forget to list a dependency find it here.
    this.link(STORE, name, key);
    return place;
  }
}

function linkImporters(layout: Layout, lock: PnpmLock, workspace: Workspace, omitted: string[]): void {
  const { project, members } = workspace;
  for (const { root, manifest } of [project, ...members]) {
    const folder = relativePath(project.root, root);
    const { dependencies, devDependencies, optionalDependencies } = lock.importers[folder || '.'] ?? {};
    const locked = { ...dependencies, ...optionalDependencies, ...devDependencies };
    const overridden = JSON.stringify([
      workspace.overrides,
      project.manifest.pnpm,
      project.manifest.resolutions,
    ]);
    for (const edge of edgesOf(manifest)) {
      const { name, spec, kind } = edge;
      const { specifier, version } = locked[name] ?? {};
      if (!version && isPeer(edge)) continue;
      const fits =
        specifier === spec ||
        overridden.includes(`"${name}`) ||
        fulfils({ version: version?.replace(/\(.*/s, '') }, name, spec);
      if (!version || !fits)
        throw new OutOfDate(LOCKFILE, name, spec, 'Nothing was changed. Run pnpm install.');
      const isOnlyFor = kind === 'dev' && manifest.dependencies?.[name] ? 'regular' : kind;
      if (!omitted.includes(isOnlyFor)) layout.link(folder, name, version, folder);
    }
  }
}

/** Installs exactly what pnpm-lock.yaml names. It adds and relinks, and leaves what else the store holds. */
export async function installFromPnpm(
  call: Call,
  workspace: Workspace,
  installation: Installation,
): Promise<LockedInstall> {
  const { fs } = call;
  const { root, config, omitted = [] } = installation;
  const lock = await readPnpmLock(fs, root);
  const stored = (await orMissing(fs.readdir(joinPath(root, STORE)))) ?? [];
  const layout = new Layout(
    lock,
    (name, entry) =>
      !isForPlatform(entry) ||
      suitsTarget(entry, config) ||
      stored.some((folder) => folder.startsWith(`${name.replace('/', '+')}@`)),
  );
  linkImporters(layout, lock, workspace, omitted);

  const added: string[] = [];
  for (const [place, entry] of layout.tree) {
    const path = joinPath(root, place);
    const manifest = await orMissing(readManifest(fs, path));
    const target = entry.link ? resolvePath(root, entry.resolved ?? '') : path;
    // Which of several versions is hoisted is pnpm's choice, and a link to the same version will do.
    const isThere = entry.link
      ? (await orMissing(fs.realpath(path))) === target ||
        (place.startsWith(`${STORE}/node_modules/`) && (await isFolder(fs, path)))
      : manifest?.version === entry.version;
    if (!isThere) added.push(place);
  }
  await unpackWithSubstitutes(call, layout.tree, { added: added.sort(), removed: [] }, installation);
  for (const [place, patch] of layout.patches) {
    const argv = ['patch', '-s', '-p1', '-i', resolvePath(root, patch)];
    if (!added.includes(place) || (await call.spawn(argv, { cwd: joinPath(root, place) })) === 0) continue;
    await fs.rm(joinPath(root, place), { recursive: true });
    throw new Failure(`${patch} does not apply, so its package was not installed`);
  }
  const packages = added.filter((place) => !layout.tree.get(place)?.link);
  return { tree: layout.tree, changes: { added: packages, removed: [] } };
}
