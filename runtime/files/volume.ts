import { ownBytes } from '../../common/bytes.ts';
import { LIMITS } from '../contract.ts';
import { NO_BYTES } from '../kernel/bytes.ts';
import { systemError } from '../kernel/system-error.ts';
import type { Watcher } from './files.ts';
import { childOf, isBelow, nameOf, parentOf } from './paths.ts';

interface Attributes {
  mode: number;
  mtimeMs: number;
}

/** One path's content, as it travels between the supervisor and the workers. */
export type Entry = Attributes &
  ({ kind: 'file'; bytes: Uint8Array } | { kind: 'symlink'; target: string } | { kind: 'folder' });

type Stored = Attributes & { ino: number; version: number };
export type FileInode = Stored & { kind: 'file'; bytes: Uint8Array };
type FolderInode = Stored & { kind: 'folder'; children: Map<string, Inode> };
export type Inode = FileInode | FolderInode | (Stored & { kind: 'symlink'; target: string });

export type Write =
  /** Creates missing parents. A folder put over a folder keeps its children. */
  | { op: 'put'; path: string; entry: Entry }
  | { op: 'remove'; path: string }
  | { op: 'move'; path: string; from: string }
  /** Creates the file if need be. With no `at` it appends, so that two processes can add to one log. */
  | { op: 'patch'; path: string; at?: number; bytes: Uint8Array; mtimeMs: number }
  | ({ op: 'touch'; path: string } & Attributes);

const MB = 2 ** 20;

/** /tmp, /home and the other folders that every sandbox starts with do not count against the limit. */
const SYSTEM_PATHS = 16;

/**
 * A tree of files in memory, changed only by `Write`s, so that copies of it can be kept in step.
 * It follows no symlinks: FileSystem does. Bytes that it has lent are never changed.
 */
export class Volume {
  readonly root: FolderInode = {
    kind: 'folder',
    ino: 1,
    version: 0,
    mode: 0o755,
    mtimeMs: 0,
    children: new Map(),
  };
  paths = 0;
  bytes = 0;
  /** They hear of every path that a write changes, those below a moved or removed folder included. */
  readonly watchers = new Set<Watcher>();
  /** Set while the writer is a terminal's process, for the watchers to see. */
  terminalWrites = false;
  #lastVersion = 1;
  /** Buffers that we allocated with room to grow, so that appending does not copy the file each time. */
  #growable = new WeakSet<ArrayBufferLike>();
  /** Those of them that no one else has seen, so that a database's pages can be written in place. */
  #private = new WeakSet<ArrayBufferLike>();

  get(path: string): Inode | undefined {
    let inode: Inode | undefined = this.root;
    if (path === '/') return inode;
    for (const name of path.slice(1).split('/')) {
      inode = inode?.kind === 'folder' ? inode.children.get(name) : undefined;
    }
    return inode;
  }

  /** Visits the path, then all below it. A visitor that returns false keeps out of that folder. */
  walk(path: string, visit: (path: string, inode: Inode) => unknown, inode = this.get(path)): void {
    if (!inode || visit(path, inode) === false || inode.kind !== 'folder') return;
    for (const [name, child] of inode.children) this.walk(childOf(path, name), visit, child);
  }

  lend({ bytes }: { bytes: Uint8Array }): Uint8Array {
    this.#private.delete(bytes.buffer);
    return bytes;
  }

  /** The write that makes another volume agree with this one about a path. */
  describe(path: string, inode = this.get(path)): Write {
    if (!inode) return { op: 'remove', path };
    const { mode, mtimeMs } = inode;
    switch (inode.kind) {
      case 'file':
        return { op: 'put', path, entry: { kind: 'file', mode, mtimeMs, bytes: ownBytes(this.lend(inode)) } };
      case 'symlink':
        return { op: 'put', path, entry: { kind: 'symlink', mode, mtimeMs, target: inode.target } };
      case 'folder':
        return { op: 'put', path, entry: { kind: 'folder', mode, mtimeMs } };
    }
  }

  /** Throws if the write would take the volume past a limit. */
  checkRoom(write: Write): void {
    if (write.op !== 'put' && write.op !== 'patch') return;
    const old = this.get(write.path);
    const oldSize = sizeOf(old);
    const size =
      write.op === 'put'
        ? sizeOf(write.entry)
        : Math.max(oldSize, (write.at ?? oldSize) + write.bytes.length);
    checkLimits(this.paths + (old ? 0 : 1), this.bytes - oldSize + size, size);
  }

  apply(write: Write): void {
    if (write.op === 'put') return this.#put(write.path, write.entry);
    if (write.op === 'remove') return void this.#detach(write.path);
    if (write.op === 'move') {
      const inode = isBelow(write.path, write.from) ? undefined : this.#detach(write.from);
      return inode && this.#attach(write.path, inode);
    }
    if (write.op === 'patch' && !this.get(write.path)) {
      this.#put(write.path, { kind: 'file', bytes: NO_BYTES, mode: 0o644, mtimeMs: write.mtimeMs });
    }
    const inode = this.get(write.path);
    if (!inode) return;
    if (write.op === 'touch') inode.mode = write.mode;
    else if (inode.kind === 'file') this.#patch(inode, write.at ?? inode.bytes.length, write.bytes);
    inode.mtimeMs = write.mtimeMs;
    this.#changed(write.path, inode);
  }

  #changed(path: string, inode: Inode): void {
    inode.version = ++this.#lastVersion;
    for (const watcher of this.watchers) watcher(path, 'change');
  }

  #put(path: string, entry: Entry): void {
    const old = this.get(path);
    if (old?.kind === entry.kind) {
      this.bytes += sizeOf(entry) - sizeOf(old);
      Object.assign(old, entry);
      return this.#changed(path, old);
    }
    const stored = { ...entry, ino: ++this.#lastVersion, version: this.#lastVersion };
    this.#attach(path, stored.kind === 'folder' ? { ...stored, children: new Map() } : stored);
  }

  #patch(file: FileInode, at: number, bytes: Uint8Array): void {
    const old = file.bytes;
    const size = Math.max(old.length, at + bytes.length);
    if (
      (at >= old.length ? this.#growable : this.#private).has(old.buffer) &&
      size <= old.buffer.byteLength
    ) {
      file.bytes = new Uint8Array(old.buffer, 0, size);
    } else {
      const room = size > old.length ? Math.min(size * 2, LIMITS.fileBytes) : size;
      file.bytes = new Uint8Array(new ArrayBuffer(Math.max(size, room)), 0, size);
      file.bytes.set(old);
      this.#growable.add(file.bytes.buffer);
      this.#private.add(file.bytes.buffer);
    }
    file.bytes.set(bytes, at);
    this.bytes += size - old.length;
  }

  #attach(path: string, inode: Inode): void {
    const parentPath = parentOf(path);
    if (this.get(parentPath)?.kind !== 'folder') {
      this.#put(parentPath, { kind: 'folder', mode: 0o755, mtimeMs: inode.mtimeMs });
    }
    const parent = this.get(parentPath) as FolderInode;
    if (parent.children.has(nameOf(path))) this.#detach(path);
    parent.children.set(nameOf(path), inode);
    parent.mtimeMs = Date.now();
    this.#count(path, inode, 1);
  }

  #detach(path: string): Inode | undefined {
    const parent = this.get(parentOf(path));
    const inode = parent?.kind === 'folder' ? parent.children.get(nameOf(path)) : undefined;
    if (!inode) return undefined;
    Object.assign(parent as FolderInode, { mtimeMs: Date.now() }).children.delete(nameOf(path));
    this.#count(path, inode, -1);
    return inode;
  }

  #count(top: string, topInode: Inode, sign: 1 | -1): void {
    const count = (path: string, inode: Inode): void => {
      this.paths += sign;
      this.bytes += sign * sizeOf(inode);
      for (const watcher of this.watchers) watcher(path, 'rename');
    };
    this.walk(top, count, topInode);
  }
}

export const sizeOf = (entry?: Entry): number => (entry?.kind === 'file' ? entry.bytes.length : 0);

export function checkLimits(paths: number, bytes: number, largestFile: number): void {
  if (largestFile > LIMITS.fileBytes) {
    throw systemError('EFBIG', `the sandbox's limit for one file is ${LIMITS.fileBytes / MB} MB`);
  }
  if (bytes > LIMITS.workspaceBytes) {
    throw systemError('ENOSPC', `the sandbox's limit for all files is ${LIMITS.workspaceBytes / MB} MB`);
  }
  if (paths > LIMITS.paths + SYSTEM_PATHS) {
    const most = LIMITS.paths.toLocaleString('en');
    throw systemError('ENOSPC', `the sandbox's limit is ${most} files and folders`);
  }
}
