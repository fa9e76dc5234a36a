import { readAtMost } from '../../../common/read-bytes.ts';
import { LIMITS } from '../../contract.ts';
import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf, throwIfKilled } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { folderOf, isWithin, joinPath, relativePath, resolvePath } from '../../shell/paths.ts';
import { leadsOutside, readTar, type TarEntry } from '../../shell/tar.ts';
import { isForPlatform } from './platform.ts';
import { readManifest } from './project.ts';
import type { Releases } from './releases.ts';
import { type Entry, entryOf, isInstalled, nameAt, type Tree } from './tree.ts';

/** The places that an install writes, and those that it takes away. */
export interface Changes {
  added: string[];
  removed: string[];
}

/** The regular files of a package, named from its root. Links are left out, as npm leaves them out. */
async function filesOf(tarball: Uint8Array): Promise<TarEntry[]> {
  const unzipped = new Blob([tarball as BlobPart]).stream().pipeThrough(new DecompressionStream('gzip'));
  const archive = await readAtMost(new Response(unzipped), LIMITS.workspaceBytes).catch(() => {
    throw new Failure('the compressed data is damaged or cut short');
  });
  if (!archive) throw new Failure('it unpacks to more than the workspace can hold');
  const entries = readTar(archive);
  const escaping = entries.find(({ name }) => name.startsWith('/') || leadsOutside(name));
  if (escaping) throw new Failure(`it holds a path that leads outside its folder (${escaping.name})`);
  const files = entries.flatMap((entry) =>
    entry.kind === 'file' ? { ...entry, name: entry.name.replace(/^(\.\/)?[^/]*\//, '') } : [],
  );
  // package.json comes last, so that an install that was cut short is not taken for a whole one.
  return files.sort((a, b) => Number(a.name === 'package.json') - Number(b.name === 'package.json'));
}

async function download(place: string, entry: Entry, releases: Releases): Promise<TarEntry[]> {
  const { name = nameAt(place), version = '', integrity, resolved = '', link } = entry;
  if (link) return [];
  if (/^(git|file:|https:\/\/codeload\.)/.test(resolved))
    throw new Failure(`${name} comes from ${resolved}. This sandbox installs only from the registry.`);
  const tarball = await releases.fetch({ kind: 'tarball', name, version, integrity });
  return filesOf(tarball).catch((error: unknown) => {
    throw new Failure(`${name}@${version} was refused: ${reasonOf(error)}`);
  });
}

/** Links the commands of each place that lacks them. A script that pnpm or Windows has there stays. */
export async function linkBinaries(fs: ShellFs, root: string, tree: Tree): Promise<void> {
  for (const place of [...tree.keys()].sort()) {
    if (!isInstalled(place) || tree.get(place)?.inBundle || place.includes('/.pnpm/')) continue;
    const folder = joinPath(root, place);
    const manifest = await orMissing(readManifest(fs, folder));
    for (const [command, file] of Object.entries(entryOf(manifest ?? {}).bin ?? {})) {
      const target = resolvePath(folder, file);
      const link = `${folder.slice(0, -nameAt(place).length)}.bin/${command}`;
      const isSafe = /^[\w@][^/\\]*$/.test(command) && isWithin(folder, target);
      const stat = isSafe ? await orMissing(fs.stat(target)) : undefined;
      if (stat && !(stat.mode & 0o100)) await fs.chmod(await fs.realpath(target), 0o755);
      if (!stat || (await orMissing(fs.stat(link)))) continue;
      await fs.mkdir(folderOf(link), { recursive: true });
      await fs.rm(link, { force: true });
      await fs.symlink(relativePath(folderOf(link), target), link);
    }
  }
}

/** Takes a package away with its commands. The packages inside it are places of their own, and may stay. */
async function removePackage(fs: ShellFs, root: string, place: string, keepsInner: boolean): Promise<void> {
  const folder = joinPath(root, place);
  const stat = await orMissing(fs.lstat(folder));
  if (!stat) return;
  const bin = `${folder.slice(0, -nameAt(place).length)}.bin`;
  for (const command of Object.keys(entryOf((await orMissing(readManifest(fs, folder))) ?? {}).bin ?? {}))
    if (/^[\w@][^/\\]*$/.test(command)) await fs.rm(joinPath(bin, command), { force: true });
  const names = keepsInner && stat.isDirectory ? await fs.readdir(folder) : [''];
  for (const name of names.filter((inner) => inner !== 'node_modules'))
    await fs.rm(resolvePath(folder, name), { recursive: true, force: true });
  const scope = folderOf(folder);
  if (!keepsInner && nameAt(place).startsWith('@') && (await fs.readdir(scope)).length === 0)
    await fs.rm(scope, { recursive: true });
}

async function writePackage(fs: ShellFs, folder: string, files: TarEntry[]): Promise<void> {
  const made = new Set<string>();
  for (const { name, bytes, mode } of files) {
    const path = resolvePath(folder, `./${name}`);
    if (!made.has(folderOf(path))) await fs.mkdir(folderOf(path), { recursive: true });
    made.add(folderOf(path));
    await fs.writeFile(path, bytes);
    if (mode & 0o100) await fs.chmod(path, 0o755);
  }
}

/** What it takes to turn the installed tree into the wanted one. `afresh` replaces packages of the right version too. */
export function changesBetween(installed: Tree, wanted: Tree, afresh = false): Changes {
  function differs(place: string, entry: Entry): boolean {
    const present = installed.get(place);
    if (entry.link || present?.link)
      return entry.link !== present?.link || entry.resolved !== present?.resolved;
    // What was built or downloaded for the user's machine could not be made again here.
    const isIrreplaceable = entry.hasInstallScript || isForPlatform(entry);
    return entry.version !== present?.version || entry.name !== present?.name || (afresh && !isIrreplaceable);
  }
  const added = [...wanted]
    .flatMap(([place, entry]) =>
      isInstalled(place) && !entry.inBundle && differs(place, entry) ? place : [],
    )
    .sort();
  const bundlers = [...wanted.keys()].filter(
    (place) => isInstalled(place) && wanted.get(place)?.bundleDependencies && !added.includes(place),
  );
  const isKept = (place: string): boolean =>
    wanted.has(place) || bundlers.some((outer) => isWithin(outer, place));
  return { added, removed: [...installed.keys()].filter((place) => !isKept(place)) };
}

/** Makes the changes. Everything is downloaded and checked before anything is changed. */
export async function unpackTree(
  call: Call,
  root: string,
  tree: Tree,
  { added, removed }: Changes,
  releases: Releases,
): Promise<void> {
  const { fs } = call;
  const links = [...tree].flatMap(([place, entry]) => (entry.link ? place : []));
  const linked = added.find((place) => links.some((outer) => outer !== place && isWithin(outer, place)));
  if (linked) throw new Failure(`${linked} lies inside a link, so it was refused`);
  const contents = await Promise.all(
    added.map((place) => {
      const entry = tree.get(place) ?? {};
      return download(place, entry, releases).catch(async (error: unknown) => {
        throwIfKilled(call.signal);
        if (!isForPlatform(entry)) throw error;
        await call.complain(`warn ${nameAt(place)} is optional, and was left out: ${reasonOf(error)}`, 0);
      });
    }),
  );

  for (const place of removed) await removePackage(fs, root, place, false);
  for (const [index, place] of added.entries()) {
    await call.yieldToEventLoop();
    const [folder, entry, files] = [joinPath(root, place), tree.get(place), contents[index]];
    if (!files) continue;
    await removePackage(fs, root, place, !entry?.link);
    await fs.mkdir(folderOf(folder), { recursive: true });
    if (entry?.link)
      await fs.symlink(relativePath(folderOf(folder), resolvePath(root, entry.resolved ?? '')), folder);
    await writePackage(fs, folder, files);
    contents[index] = undefined;
  }
  await linkBinaries(fs, root, tree);
  // npm's own record of the folder, which it would go on trusting.
  if (added.length + removed.length > 0)
    await fs.rm(joinPath(root, 'node_modules/.package-lock.json'), { force: true });
}
