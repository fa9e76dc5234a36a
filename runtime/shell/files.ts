import { systemError } from './errors.ts';
import type { ShellFs, Stat } from './host.ts';
import { folderOf, joinPath, resolvePath } from './paths.ts';
import { compareText, decode } from './text.ts';

export type { Stat };
export type Kind = 'file' | 'folder' | 'symlink';

export interface Entry {
  name: string;
  kind: Kind;
}

function kindOf(stat: Pick<Stat, 'isDirectory' | 'isSymbolicLink'>): Kind {
  return stat.isSymbolicLink ? 'symlink' : stat.isDirectory ? 'folder' : 'file';
}

/** The result, or undefined where the file system refuses: for questions such as "is it there?". */
export async function orMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch {
    return undefined;
  }
}

export async function isFolder(fs: ShellFs, path: string): Promise<boolean> {
  return (await orMissing(fs.stat(path)))?.isDirectory ?? false;
}

export async function readTextIfThere(fs: ShellFs, path: string): Promise<string | undefined> {
  const bytes = await orMissing(fs.readFileBuffer(path));
  return bytes && decode(bytes);
}

export async function writeWithFolders(fs: ShellFs, path: string, bytes: Uint8Array): Promise<void> {
  await fs.mkdir(folderOf(path), { recursive: true });
  await fs.writeFile(path, bytes);
}

/** Sorted by name. */
export async function entriesOf(fs: ShellFs, folder: string): Promise<Entry[]> {
  const entries: Entry[] = [];
  if (fs.readdirWithFileTypes) {
    for (const entry of await fs.readdirWithFileTypes(folder))
      entries.push({ name: entry.name, kind: kindOf(entry) });
  } else {
    for (const name of await fs.readdir(folder)) {
      entries.push({ name, kind: kindOf(await fs.lstat(joinPath(folder, name))) });
    }
  }
  return entries.sort((a, b) => compareText(a.name, b.name));
}

export interface Visit extends Entry {
  /** Absolute. */
  path: string;
  /** Spelled from the place where the walk began. */
  shown: string;
  depth: number;
}

export interface Walker {
  /** Called on everything, and on a folder before its contents, which the answer 'skip' leaves out. */
  enter?(visit: Visit): Promise<unknown>;
  /** Called on everything, and on a folder after its contents. */
  leave?(visit: Visit): Promise<void>;
  /** Which symlinks are taken for what they point at. None, unless given. */
  follow?: 'start' | 'all';
}

export async function walk(fs: ShellFs, cwd: string, start: string, walker: Walker): Promise<void> {
  async function visit(found: Visit, above: string[]): Promise<void> {
    const follows = walker.follow === 'all' || (found.depth === 0 && (walker.follow || start.endsWith('/')));
    const target = found.kind === 'symlink' && follows ? await orMissing(fs.stat(found.path)) : undefined;
    const here = target ? { ...found, kind: kindOf(target) } : found;
    const real = walker.follow === 'all' && here.kind === 'folder' ? await fs.realpath(here.path) : here.path;
    if (above.includes(real)) return;
    if ((await walker.enter?.(here)) !== 'skip' && here.kind === 'folder') {
      for (const { name, kind } of await entriesOf(fs, here.path)) {
        const [path, shown] = [joinPath(here.path, name), joinPath(here.shown, name)];
        await visit({ name, kind, path, shown, depth: here.depth + 1 }, [...above, real]);
      }
    }
    await walker.leave?.(here);
  }
  if (start === '') throw systemError('ENOENT');
  const path = resolvePath(cwd, start);
  const name = start.split('/').findLast(Boolean) ?? start;
  await visit(
    { name, kind: kindOf(await fs.lstat(path)), path, shown: start.replace(/\/+$/, '/'), depth: 0 },
    [],
  );
}
