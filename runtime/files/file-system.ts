import { concat } from '../../common/bytes.ts';
import { LIMITS, WORKSPACE } from '../contract.ts';
import { NO_BYTES } from '../kernel/bytes.ts';
import { systemError } from '../kernel/system-error.ts';
import {
  OPEN,
  orNothing,
  orThrow,
  type Files,
  type Located,
  type Miss,
  type Stat,
  type Watcher,
} from './files.ts';
import { childOf, isBelow, parentOf } from './paths.ts';
import { sizeOf, type FileInode, type Inode, type Volume, type Write } from './volume.ts';

const MAX_LINKS = 40;
const MAX_NAME = 255;
const MAX_PATH = 4096;
const MAX_OPEN = 4096;

const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC } = OPEN;

interface Traced {
  path: string;
  inode?: Inode;
}

interface OpenFile {
  inode: Inode;
  /** Where it was last seen. Undefined once it has been removed. */
  path?: string;
  flags: number;
}

export interface FileHooks {
  /** Sees each write first, and throws to refuse it. */
  check?(write: Write): void;
  /** Why a file at this real path may not be read, if it may not. */
  readRefusal?(path: string): string | undefined;
  /** Hears of each write that was made. */
  publish?(write: Write): void;
}

/** One job's way into a volume. Every file operation of every program ends here. */
export class FileSystem implements Files {
  readonly #volume: Volume;
  readonly #hooks: FileHooks;
  readonly #open = new Map<number, OpenFile>();
  #lastHandle = 0;

  constructor(volume: Volume, hooks: FileHooks = {}) {
    this.#volume = volume;
    this.#hooks = hooks;
  }

  lookUp(path: string, followLast: boolean): Located | Miss {
    const traced = this.#trace(path, followLast);
    return typeof traced === 'string'
      ? traced
      : { path: traced.path, inode: traced.inode && statOf(traced.inode) };
  }

  find(path: string, followLast = true): Required<Located> | undefined {
    return orNothing(this.lookUp(path, followLast));
  }

  existing(path: string, followLast = true): Required<Located> {
    return orThrow(this.lookUp(path, followLast));
  }

  read(path: string): Uint8Array {
    const { path: real, inode } = this.#existing(path);
    if (inode.kind !== 'file') throw systemError('EISDIR');
    this.#checkRead(real);
    return this.#volume.lend(inode);
  }

  readDenied(path: string): boolean {
    return this.#hooks.readRefusal?.(path) !== undefined;
  }

  list(path: string): [string, Stat['kind']][] {
    const { inode } = this.#existing(path);
    if (inode.kind !== 'folder') throw systemError('ENOTDIR');
    return [...inode.children.keys()].sort().map((name) => [name, (inode.children.get(name) as Inode).kind]);
  }

  listStats(path: string, most: number): [string, Stat][] | null {
    const { inode } = this.#existing(path);
    if (inode.kind !== 'folder') throw systemError('ENOTDIR');
    return inode.children.size > most
      ? null
      : [...inode.children].map(([name, child]) => [name, statOf(child)]);
  }

  readLink(path: string): string {
    const { inode } = this.#existing(path, false);
    if (inode.kind !== 'symlink') throw systemError('EINVAL');
    return inode.target;
  }

  write(path: string, bytes: Uint8Array, newMode = 0o644): void {
    const { path: real, inode } = this.#fileOrNothing(path);
    const mode = inode?.mode ?? newMode;
    this.#commit({ op: 'put', path: real, entry: { kind: 'file', bytes, mode, mtimeMs: Date.now() } });
  }

  append(path: string, bytes: Uint8Array): void {
    const { path: real, inode } = this.#fileOrNothing(path);
    const write = { op: 'patch', path: real, bytes, mtimeMs: Date.now() } as const;
    // The shell's `>>` opens a file by appending nothing, which must not look like a change.
    if (inode && bytes.length === 0) this.#hooks.check?.(write);
    else this.#commit(write);
  }

  makeFolder(path: string, mode = 0o755): void {
    const entry = { kind: 'folder', mode, mtimeMs: Date.now() } as const;
    this.#commit({ op: 'put', path: this.#vacant(path), entry });
  }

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
    const { path: real, inode } = this.#existing(path, false);
    if (!recursive && inode.kind === 'folder' && inode.children.size > 0) throw systemError('ENOTEMPTY');
    keepMounted(real);
    this.#commit({ op: 'remove', path: real });
  }

  move(from: string, to: string): void {
    const source = this.#existing(from, false);
    const target = this.#locate(to, false);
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
    const { path: real, inode } = this.#existing(path, followLast);
    const { mode = inode.mode, mtimeMs = inode.mtimeMs } = change;
    this.#commit({ op: 'touch', path: real, mode: mode & 0o7777, mtimeMs });
  }

  open(path: string, flags: number, newMode: number): number {
    if (this.#open.size >= MAX_OPEN) throw systemError('EMFILE');
    const writes = (flags & (O_WRONLY | O_RDWR)) !== 0;
    const found = this.#locate(path);
    if (found.inode ? flags & O_CREAT && flags & O_EXCL : !(flags & O_CREAT))
      throw systemError(found.inode ? 'EEXIST' : 'ENOENT');
    if (writes && found.inode?.kind === 'folder') throw systemError('EISDIR');
    if (found.inode?.kind === 'file' && !(flags & O_WRONLY)) this.#checkRead(found.path);
    // An empty write, so that a refusal comes now and not with the first bytes.
    if (writes) this.#hooks.check?.({ op: 'patch', path: found.path, bytes: NO_BYTES, mtimeMs: 0 });
    if (writes && flags & O_TRUNC) this.write(path, NO_BYTES, newMode);
    else if (!found.inode) {
      // Not as a whole new file, which in a copy would undo what another process has just added to it.
      this.append(path, NO_BYTES);
      if (newMode !== 0o644) this.touch(path, { mode: newMode });
    }
    this.#open.set(++this.#lastHandle, { ...this.#existing(found.path), flags });
    return this.#lastHandle;
  }

  describe(handle: number): { path?: string; inode: Stat } {
    const file = this.#opened(handle);
    return { path: this.#whereNow(file), inode: statOf(file.inode) };
  }

  readAt(handle: number, at: number, length = Infinity): Uint8Array {
    const { inode, flags } = this.#opened(handle);
    if (inode.kind !== 'file') throw systemError('EISDIR');
    if (flags & O_WRONLY) throw systemError('EBADF');
    return new Uint8Array(inode.bytes.subarray(at, at + length));
  }

  writeAt(handle: number, bytes: Uint8Array, at?: number): number {
    const { inode, path } = this.#writable(handle);
    const start = at ?? inode.bytes.length;
    if (path !== undefined) this.#commit({ op: 'patch', path, at, bytes, mtimeMs: Date.now() });
    else {
      const whole = resized(inode.bytes, Math.max(inode.bytes.length, start + bytes.length));
      whole.set(bytes, start);
      inode.bytes = whole;
    }
    return start + bytes.length;
  }

  truncate(handle: number, length: number): void {
    const { inode, path } = this.#writable(handle);
    if (path !== undefined) this.write(path, resized(inode.bytes, length));
    else inode.bytes = resized(inode.bytes, length);
  }

  close(handle: number): void {
    if (!this.#open.delete(handle)) throw systemError('EBADF');
  }

  watch(watcher: Watcher): () => void {
    this.#volume.watchers.add(watcher);
    return () => this.#volume.watchers.delete(watcher);
  }

  #checkRead(path: string): void {
    const reason = this.#hooks.readRefusal?.(path);
    if (reason) throw systemError('EACCES', reason);
  }

  #commit(write: Write): void {
    this.#hooks.check?.(write);
    this.#volume.checkRoom(write);
    this.#volume.apply(write);
    this.#hooks.publish?.(write);
  }

  #opened(handle: number): OpenFile {
    const file = this.#open.get(handle);
    if (!file) throw systemError('EBADF');
    return file;
  }

  #writable(handle: number): { inode: FileInode; path?: string } {
    const file = this.#opened(handle);
    if (!(file.flags & (O_WRONLY | O_RDWR)) || file.inode.kind !== 'file') throw systemError('EBADF');
    return { inode: file.inode, path: this.#whereNow(file) };
  }

  #whereNow(file: OpenFile): string | undefined {
    if (file.path === undefined || this.#volume.get(file.path) === file.inode) return file.path;
    file.path = undefined;
    this.#volume.walk('/', (path, inode) => void (inode === file.inode && (file.path = path)));
    return file.path;
  }

  #fileOrNothing(path: string): { path: string; inode?: FileInode } {
    const { path: real, inode } = this.#locate(path);
    if (inode ? inode.kind !== 'file' : path.endsWith('/')) throw systemError('EISDIR');
    return { path: real, inode: inode as FileInode | undefined };
  }

  #vacant(path: string): string {
    const located = this.#locate(path, false);
    if (located.inode) throw systemError('EEXIST');
    return located.path;
  }

  #existing(path: string, followLast = true): Required<Traced> {
    return orThrow(this.#trace(path, followLast));
  }

  #locate(path: string, followLast = true): Traced {
    const traced = this.#trace(path, followLast);
    if (typeof traced === 'string') throw systemError(traced);
    return traced;
  }

  #trace(path: string, followLast: boolean): Traced | Miss {
    if (path.includes('\0')) return 'ENOENT';
    const { root } = this.#volume;
    if (path.length >= MAX_PATH) return 'ENAMETOOLONG';
    const ahead = path.split('/').reverse();
    let here = '/';
    let inode: Inode = root;
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (inode.kind !== 'folder') return 'ENOTDIR';
      if (name === '' || name === '.') continue;
      if (name.length > MAX_NAME || here.length + name.length >= MAX_PATH) return 'ENAMETOOLONG';
      const next = name === '..' ? parentOf(here) : childOf(here, name);
      const child: Inode | undefined = name === '..' ? this.#volume.get(next) : inode.children.get(name);
      if (!child) return ahead.every((rest) => rest === '') ? { path: next } : 'ENOENT';
      if (child.kind === 'symlink' && (followLast || ahead.length > 0)) {
        if (++links > MAX_LINKS) return 'ELOOP';
        ahead.push(...child.target.split('/').reverse());
        if (child.target.startsWith('/')) [here, inode] = ['/', root];
      } else [here, inode] = [next, child];
    }
    return { path: here, inode };
  }
}

function statOf(inode: Inode): Stat {
  const { kind, ino, mode, mtimeMs, version } = inode;
  return {
    kind,
    ino,
    mode,
    mtimeMs,
    version,
    size: kind === 'symlink' ? inode.target.length : sizeOf(inode),
  };
}

function resized(bytes: Uint8Array, length: number): Uint8Array {
  if (length > LIMITS.fileBytes) throw systemError('EFBIG');
  return concat([bytes.subarray(0, length), new Uint8Array(Math.max(length - bytes.length, 0))]);
}

function keepMounted(path: string): void {
  if (path === '/' || path === WORKSPACE) throw systemError('EBUSY');
}
