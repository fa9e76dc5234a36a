import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { orMissing, writeWithFolders } from '../../shell/files.ts';
import { gunzip } from '../../shell/gunzip.ts';
import type { ShellFs } from '../../shell/host.ts';
import { folderOf, isWithin, joinPath, relativePath, resolvePath } from '../../shell/paths.ts';
import { leadsOutside, readTar, type TarEntry } from '../../shell/tar.ts';
import { readManifest } from './project.ts';
import type { Releases } from './releases.ts';
import { entryOf, isInstalled, nameAt, readInstalled, type Tree } from './tree.ts';

/** The regular files of a package, named from its root. Links are left out, as npm leaves them out. */
function filesOf(tarball: Uint8Array): TarEntry[] {
  const entries = readTar(gunzip(tarball));
  const escaping = entries.find(({ name }) => name.startsWith('/') || leadsOutside(name));
  if (escaping) throw new Failure(`it holds a path that leads outside its folder (${escaping.name})`);
  const files = entries.flatMap((entry) =>
    entry.kind === 'file' ? { ...entry, name: entry.name.replace(/^(\.\/)?[^/]*\//, '') } : [],
  );
  // package.json comes last, so that an install that was cut short is not taken for a whole one.
  return files.sort((a, b) => Number(a.name === 'package.json') - Number(b.name === 'package.json'));
}

async function linkBinaries(fs: ShellFs, root: string, tree: Tree): Promise<void> {
  for (const [place, entry] of tree) {
    const folder = joinPath(root, place);
    const manifest = isInstalled(place) && (await orMissing(readManifest(fs, folder)));
    if (!manifest || entry.inBundle) continue;
    for (const [command, file] of Object.entries(entryOf(manifest).bin ?? {})) {
      const target = resolvePath(folder, file);
      if (!/^[\w@][^/\\]*$/.test(command) || !isWithin(folder, target) || !(await orMissing(fs.stat(target))))
        continue;
      const link = `${folder.slice(0, -nameAt(place).length)}.bin/${command}`;
      await fs.mkdir(folderOf(link), { recursive: true });
      await fs.rm(link, { force: true });
      await fs.symlink(relativePath(folderOf(link), target), link);
      await fs.chmod(await fs.realpath(target), 0o755);
    }
  }
}

async function removeDeadLinks(fs: ShellFs, folder: string): Promise<void> {
  for (const name of (await orMissing(fs.readdir(folder))) ?? []) {
    if (!(await orMissing(fs.stat(joinPath(folder, name))))) await fs.rm(joinPath(folder, name));
  }
}

/** Makes node_modules match the tree. Everything is downloaded and checked before anything is changed. */
export async function unpackTree(
  call: Call,
  root: string,
  tree: Tree,
  releases: Releases,
  afresh: boolean,
): Promise<{ added: string[]; removed: string[] }> {
  const { fs } = call;
  const installed = await readInstalled(
    fs,
    root,
    [...tree.keys()].filter((place) => !isInstalled(place) && !leadsOutside(place)),
  );
  const differs = (place: string): boolean => {
    const [wanted, present] = [tree.get(place), installed.get(place)];
    return (
      afresh ||
      wanted?.link !== present?.link ||
      (wanted?.link ? wanted.resolved !== present?.resolved : wanted?.version !== present?.version)
    );
  };
  const changed = [...tree]
    .filter(([place, entry]) => isInstalled(place) && !entry.inBundle && differs(place))
    .map(([place]) => place);
  // Replacing a package removes those inside it.
  const added = [...tree]
    .filter(([place, entry]) => !entry.inBundle && changed.some((outer) => isWithin(outer, place)))
    .map(([place]) => place)
    .sort();
  const isBundled = (place: string): boolean =>
    [...tree].some(
      ([outer, entry]) => isInstalled(outer) && entry.bundleDependencies && isWithin(outer, place),
    );
  const removed = [...installed.keys()].filter((place) => !tree.has(place) && !isBundled(place));

  const contents = await Promise.all(
    added.map(async (place) => {
      const { name = nameAt(place), version = '', integrity, link } = tree.get(place) ?? {};
      const tarball = link ? undefined : await releases.fetch({ kind: 'tarball', name, version, integrity });
      try {
        return tarball ? filesOf(tarball) : [];
      } catch (error) {
        throw new Failure(`${name}@${version} was refused: ${reasonOf(error)}`);
      }
    }),
  );
  const linked = added.find((place) =>
    [...tree].some(([outer, entry]) => entry.link && outer !== place && isWithin(outer, place)),
  );
  if (linked) throw new Failure(`${linked} lies inside a link, so it was refused`);

  for (const place of [...removed, ...added])
    await fs.rm(joinPath(root, place), { recursive: true, force: true });
  for (const [index, place] of added.entries()) {
    await call.yieldToEventLoop();
    const [folder, entry] = [joinPath(root, place), tree.get(place)];
    await fs.mkdir(folderOf(folder), { recursive: true });
    if (entry?.link)
      await fs.symlink(relativePath(folderOf(folder), resolvePath(root, entry.resolved ?? '')), folder);
    for (const { name, bytes, mode } of contents[index] ?? []) {
      await writeWithFolders(fs, resolvePath(folder, `./${name}`), bytes);
      if (mode & 0o100) await fs.chmod(resolvePath(folder, `./${name}`), 0o755);
    }
  }
  await removeDeadLinks(fs, joinPath(root, 'node_modules/.bin'));
  await linkBinaries(fs, root, tree);
  return { added, removed };
}
