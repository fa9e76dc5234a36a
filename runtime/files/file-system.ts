import { WORKSPACE } from '../contract.ts';
import { systemError } from '../kernel/system-error.ts';
import { childOf, isBelow, parentOf } from './paths.ts';
import type { FileInode, Inode, Volume, Write } from './volume.ts';

const MAX_LINKS = 40;
const MAX_NAME = 255;
const MAX_PATH = 4096;

export interface Located {
  /** With no symlink, `.` or `..` left in it. */
  path: string;
  /** Undefined when the last part does not exist. */
  inode?: Inode;
}

/** POSIX file operations on a volume, all synchronous. Paths are absolute. Bytes given to it become its own. */
export class FileSystem {
  readonly volume: Volume;
  readonly #publish: (write: Write) => void;

  constructor(volume: Volume, publish: (write: Write) => void) {
    this.volume = volume;
    this.#publish = publish;
  }

  locate(path: string, followLast = true): Located {
    const result = this.#trace(path, followLast);
    if (typeof result === 'string') throw systemError(result);
    return result;
  }

  /** Like `locate`, for callers that expect to miss: making an error costs far more than a lookup. */
  find(path: string, followLast = true): Required<Located> | undefined {
    const result = this.#trace(path, followLast);
    return typeof result !== 'string' && result.inode ? (result as Required<Located>) : undefined;
  }

  existing(path: string, followLast = true): Required<Located> {
    const located = this.locate(path, followLast);
    if (!located.inode) throw systemError('ENOENT');
    return located as Required<Located>;
  }

  read(path: string): Uint8Array {
    const { inode } = this.existing(path);
    if (inode.kind !== 'file') throw systemError('EISDIR');
    return inode.bytes;
  }

  list(path: string): [string, Inode][] {
    const { inode } = this.existing(path);
    if (inode.kind !== 'folder') throw systemError('ENOTDIR');
    return [...inode.children].sort(([a], [b]) => (a < b ? -1 : 1));
  }

  readLink(path: string): string {
    const { inode } = this.existing(path, false);
    if (inode.kind !== 'symlink') throw systemError('EINVAL');
    return inode.target;
  }

  write(path: string, bytes: Uint8Array, newMode = 0o644): void {
    const { path: real, inode } = this.#fileOrNothing(path);
    const mode = inode?.mode ?? newMode;
    this.#commit({ op: 'put', path: real, entry: { kind: 'file', bytes, mode, mtimeMs: Date.now() } });
  }

  /** Writes into a file, at its end unless told where. */
  patch(path: string, bytes: Uint8Array, at?: number): void {
    this.#commit({ op: 'patch', path: this.#fileOrNothing(path).path, at, bytes, mtimeMs: Date.now() });
  }

  makeFolder(path: string, mode = 0o755): void {
    const entry = { kind: 'folder', mode, mtimeMs: Date.now() } as const;
    this.#commit({ op: 'put', path: this.#vacant(path), entry });
  }

  /** Returns the first folder that it had to make. */
  makeFolders(path: string, mode?: number): string | undefined {
    if (this.find(path)?.inode.kind === 'folder') return undefined;
    const parent = parentOf(path.replace(/\/+$/, ''));
    const first = this.find(parent, false) ? undefined : this.makeFolders(parent, mode);
    // A path that ends in `.` or `..` exists as soon as its parent does.
    if (this.find(path)?.inode.kind !== 'folder') this.makeFolder(path, mode);
    return first ?? path;
  }

  makeLink(target: string, path: string): void {
    const entry = { kind: 'symlink', target, mode: 0o777, mtimeMs: Date.now() } as const;
    this.#commit({ op: 'put', path: this.#vacant(path), entry });
  }

  remove(path: string, recursive = false): void {
    const { path: real, inode } = this.existing(path, false);
    if (!recursive && inode.kind === 'folder' && inode.children.size > 0) throw systemError('ENOTEMPTY');
    keepMounted(real);
    this.#commit({ op: 'remove', path: real });
  }

  move(from: string, to: string): void {
    const source = this.existing(from, false);
    const target = this.locate(to, false);
    if (source.path === target.path) return;
    keepMounted(source.path);
    if (isBelow(target.path, source.path)) throw systemError('EINVAL');
    if (target.inode?.kind === 'folder') {
      if (source.inode.kind !== 'folder') throw systemError('EISDIR');
      if (target.inode.children.size > 0) throw systemError('ENOTEMPTY');
    } else if (target.inode && source.inode.kind === 'folder') throw systemError('ENOTDIR');
    this.#commit({ op: 'move', from: source.path, path: target.path });
  }

  touch(path: string, change: { mode?: number; mtimeMs?: number }, followLast = true): void {
    const { path: real, inode } = this.existing(path, followLast);
    const { mode = inode.mode, mtimeMs = inode.mtimeMs } = change;
    this.#commit({ op: 'touch', path: real, mode: mode & 0o7777, mtimeMs });
  }

  #commit(write: Write): void {
    this.volume.checkRoom(write);
    this.volume.apply(write);
    this.#publish(write);
  }

  #fileOrNothing(path: string): { path: string; inode?: FileInode } {
    const { path: real, inode } = this.locate(path);
    if (inode ? inode.kind !== 'file' : path.endsWith('/')) throw systemError('EISDIR');
    return { path: real, inode: inode as FileInode | undefined };
  }

  #vacant(path: string): string {
    const located = this.locate(path, false);
    if (located.inode) throw systemError('EEXIST');
    return located.path;
  }

  #trace(path: string, followLast: boolean): Located | 'ENOENT' | 'ENOTDIR' | 'ELOOP' | 'ENAMETOOLONG' {
    if (path.includes('\0')) return 'ENOENT';
    const ahead = path.split('/').reverse();
    let here = '/';
    let inode: Inode = this.volume.root;
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (inode.kind !== 'folder') return 'ENOTDIR';
      if (name === '' || name === '.') continue;
      if (name.length > MAX_NAME || here.length + name.length >= MAX_PATH) return 'ENAMETOOLONG';
      const next = name === '..' ? parentOf(here) : childOf(here, name);
      const child: Inode | undefined = name === '..' ? this.volume.get(next) : inode.children.get(name);
      if (!child) return ahead.every((rest) => rest === '') ? { path: next } : 'ENOENT';
      if (child.kind === 'symlink' && (followLast || ahead.length > 0)) {
        if (++links > MAX_LINKS) return 'ELOOP';
        ahead.push(...child.target.split('/').reverse());
        if (child.target.startsWith('/')) [here, inode] = ['/', this.volume.root];
      } else [here, inode] = [next, child];
    }
    return { path: here, inode };
  }
}

function keepMounted(path: string): void {
  if (path === '/' || path === WORKSPACE) throw systemError('EBUSY');
}
