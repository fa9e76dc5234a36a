import { concat } from '../../../../../common/bytes.ts';
import { OPEN, type Stat } from '../../../../files/files.ts';
import { childOf, isBelow } from '../../../../files/paths.ts';
import { encode } from '../../../../kernel/bytes.ts';
import { systemError } from '../../../../kernel/system-error.ts';
import type { Program } from '../../program.ts';
import { path } from '../path.ts';
import { APPEND, FILE_TYPE, FOLLOW_LINKS, OPEN_FLAG, RIGHT, type Call, type Memory } from './abi.ts';

type Descriptor =
  /** One of the process's own descriptors. */
  | { kind: 'stream'; fd: number }
  | { kind: 'file'; handle: number; position: number; flags: number }
  | { kind: 'folder'; path: string; preopenedAs?: string; entries?: [string, Stat['kind']][] };

const [SET_MTIME, SET_MTIME_NOW] = [4, 8];

/** WASI's `fd_` and `path_` calls. They go to the kernel and not through `fs`, where each miss would cost an Error. */
export function fileCalls(
  program: Program,
  memory: Memory,
  streams: number[],
  preopens: Record<string, string>,
): Record<string, Call> {
  const { files } = program.kernel;
  const fs = (): typeof import('node:fs') => program.builtin('fs');
  const open: (Descriptor | undefined)[] = [
    ...streams.map((fd): Descriptor => ({ kind: 'stream', fd })),
    ...Object.entries(preopens).map(([preopenedAs, real]): Descriptor => {
      return { kind: 'folder', preopenedAs, path: files.existing(path.resolve(program.cwd, real)).path };
    }),
  ];

  function get(fd: number): Descriptor;
  function get<Kind extends Descriptor['kind']>(fd: number, kind: Kind): Descriptor & { kind: Kind };
  function get(fd: number, kind?: Descriptor['kind']): Descriptor {
    const descriptor = open[fd];
    if (descriptor && (!kind || descriptor.kind === kind)) return descriptor;
    throw systemError(
      descriptor?.kind === 'folder' ? 'EISDIR' : descriptor && kind === 'folder' ? 'ENOTDIR' : 'EBADF',
    );
  }

  function pathAt(fd: number, at: number, length: number): string {
    const folder = get(fd, 'folder').path;
    const whole = childOf(folder, memory.text(at, length));
    const plain = whole.includes('..') ? path.resolve(whole) : folder;
    if (plain === folder || isBelow(plain, folder)) return whole;
    throw Object.assign(new Error('The path leaves its folder.'), { code: 'ENOTCAPABLE' });
  }

  function read(
    fd: number,
    vectors: number,
    count: number,
    at: number | undefined,
    result: number,
  ): undefined {
    const buffers = memory.vectors(vectors, count);
    const room = buffers.reduce((sum, buffer) => sum + buffer.length, 0);
    const descriptor = get(fd);
    let bytes: Uint8Array;
    if (descriptor.kind === 'stream') {
      bytes = new Uint8Array(room);
      bytes = bytes.subarray(0, fs().readSync(descriptor.fd, bytes));
    } else {
      const file = get(fd, 'file');
      bytes = files.readAt(file.handle, at ?? file.position, room);
      if (at === undefined) file.position += bytes.length;
    }
    memory.put32(result, bytes.length);
    for (const buffer of buffers) {
      buffer.set(bytes.subarray(0, buffer.length));
      bytes = bytes.subarray(buffer.length);
    }
  }

  function write(
    fd: number,
    vectors: number,
    count: number,
    at: number | undefined,
    result: number,
  ): undefined {
    const bytes = concat(memory.vectors(vectors, count));
    const descriptor = get(fd);
    if (descriptor.kind === 'stream') fs().writeSync(descriptor.fd, bytes);
    else {
      const file = get(fd, 'file');
      const end = files.writeAt(file.handle, bytes, file.flags & APPEND ? undefined : (at ?? file.position));
      if (at === undefined) file.position = end;
    }
    memory.put32(result, bytes.length);
  }

  function statOf(descriptor: Descriptor): Stat | undefined {
    if (descriptor.kind === 'stream') return undefined;
    return (descriptor.kind === 'file' ? files.describe(descriptor.handle) : files.existing(descriptor.path))
      .inode;
  }

  function setTime(file: string | undefined, nanoseconds: bigint, which: number, follow = true): undefined {
    const mtimeMs = which & SET_MTIME ? Number(nanoseconds / 1_000_000n) : Date.now();
    if (file && which & (SET_MTIME | SET_MTIME_NOW)) files.touch(file, { mtimeMs }, follow);
  }

  function close(fd: number): undefined {
    const descriptor = get(fd);
    if (descriptor.kind === 'file') files.close(descriptor.handle);
    open[fd] = undefined;
  }

  function remove(target: string, folder: boolean): string | undefined {
    if ((files.existing(target, false).inode.kind === 'folder') !== folder)
      return folder ? 'ENOTDIR' : 'EISDIR';
    return void files.remove(target);
  }

  const preopenName = (fd: number): string | undefined =>
    open[fd]?.kind === 'folder' ? open[fd].preopenedAs : undefined;
  /** There is no disk to flush, and one user. */
  const isOpen = (fd: number): undefined => void get(fd);

  return {
    ...{
      fd_advise: isOpen,
      fd_datasync: isOpen,
      fd_sync: isOpen,
      fd_fdstat_set_rights: isOpen,
      fd_close: close,
    },
    fd_read: (fd: number, vectors: number, count: number, result: number) =>
      read(fd, vectors, count, undefined, result),
    fd_pread: (fd: number, vectors: number, count: number, at: bigint, result: number) =>
      read(fd, vectors, count, Number(at), result),
    fd_write: (fd: number, vectors: number, count: number, result: number) =>
      write(fd, vectors, count, undefined, result),
    fd_pwrite: (fd: number, vectors: number, count: number, at: bigint, result: number) =>
      write(fd, vectors, count, Number(at), result),
    fd_seek(fd: number, offset: bigint, whence: number, result: number) {
      if (get(fd).kind === 'stream') return 'ESPIPE';
      const file = get(fd, 'file');
      const position =
        Number(offset) +
        (whence === 0 ? 0 : whence === 1 ? file.position : files.describe(file.handle).inode.size);
      return position < 0 ? 'EINVAL' : memory.put64(result, (file.position = position));
    },
    fd_tell: (fd: number, result: number) => memory.put64(result, get(fd, 'file').position),
    fd_fdstat_get(fd: number, result: number) {
      const descriptor = get(fd);
      memory.put64(
        result,
        FILE_TYPE[descriptor.kind] | ((descriptor.kind === 'file' ? descriptor.flags : 0) << 16),
      );
      for (const at of [8, 16]) memory.put64(result + at, RIGHT.all);
    },
    fd_fdstat_set_flags: (fd: number, flags: number) => void Object.assign(get(fd), { flags }),
    fd_filestat_get: (fd: number, result: number) => memory.putStat(result, statOf(get(fd))),
    fd_filestat_set_size: (fd: number, size: bigint) =>
      void files.truncate(get(fd, 'file').handle, Number(size)),
    fd_filestat_set_times: (fd: number, _accessed: bigint, modified: bigint, which: number) =>
      setTime(files.describe(get(fd, 'file').handle).path, modified, which),
    fd_allocate(fd: number, at: bigint, length: bigint) {
      const { handle } = get(fd, 'file');
      if (at + length > files.describe(handle).inode.size) files.truncate(handle, Number(at + length));
    },
    fd_renumber(from: number, to: number) {
      const moved = get(from);
      if (from === to) return;
      close(to);
      [open[to], open[from]] = [moved, undefined];
    },
    fd_prestat_get(fd: number, result: number) {
      const name = preopenName(fd);
      return name === undefined ? 'EBADF' : memory.put64(result, BigInt(encode(name).length) << 32n);
    },
    fd_prestat_dir_name: (fd: number, at: number, room: number) =>
      void memory.putText(at, room, preopenName(fd) ?? ''),
    fd_readdir(fd: number, at: number, room: number, cookie: bigint, result: number) {
      const folder = get(fd, 'folder');
      if (cookie === 0n || !folder.entries) folder.entries = files.list(folder.path);
      let used = 0;
      // A buffer that is full tells the caller to ask again, so the last entry may be cut.
      for (let index = Number(cookie); index < folder.entries.length && used < room; index++) {
        const [name, kind] = folder.entries[index] as [string, Stat['kind']];
        const text = encode(name);
        const head = Uint32Array.of(index + 1, 0, index + 1, 0, text.length, FILE_TYPE[kind]);
        const entry = concat([new Uint8Array(head.buffer), text]).subarray(0, room - used);
        memory.bytes(at + used, entry.length).set(entry);
        used += entry.length;
      }
      memory.put32(result, used);
    },

    path_open(
      fd: number,
      lookUp: number,
      at: number,
      length: number,
      how: number,
      rights: bigint,
      _inherited: bigint,
      flags: number,
      result: number,
    ) {
      const target = pathAt(fd, at, length);
      const found = files.lookUp(target, (lookUp & FOLLOW_LINKS) !== 0);
      if (typeof found === 'string') return found;
      const kind = found.inode?.kind;
      if (!kind && !(how & OPEN_FLAG.create)) return 'ENOENT';
      if (kind === 'symlink') return 'ELOOP';
      if (kind === 'file' && how & OPEN_FLAG.folder) return 'ENOTDIR';
      const access = rights & RIGHT.write ? (rights & RIGHT.read ? OPEN.O_RDWR : OPEN.O_WRONLY) : 0;
      const creation =
        (how & OPEN_FLAG.create && OPEN.O_CREAT) |
        (how & OPEN_FLAG.exclusive && OPEN.O_EXCL) |
        (how & OPEN_FLAG.truncate && OPEN.O_TRUNC);
      const free = open.includes(undefined) ? open.indexOf(undefined) : open.length;
      open[free] =
        kind === 'folder' && !creation
          ? { kind, path: found.path }
          : { kind: 'file', handle: files.open(target, access | creation, 0o644), position: 0, flags };
      return memory.put32(result, free);
    },
    path_filestat_get(fd: number, lookUp: number, at: number, length: number, result: number) {
      const found = files.lookUp(pathAt(fd, at, length), (lookUp & FOLLOW_LINKS) !== 0);
      return typeof found === 'string' ? found : found.inode ? memory.putStat(result, found.inode) : 'ENOENT';
    },
    path_filestat_set_times: (
      fd: number,
      lookUp: number,
      at: number,
      length: number,
      _accessed: bigint,
      modified: bigint,
      which: number,
    ) => setTime(pathAt(fd, at, length), modified, which, (lookUp & FOLLOW_LINKS) !== 0),
    path_readlink(fd: number, at: number, length: number, target: number, room: number, result: number) {
      const link = pathAt(fd, at, length);
      const kind = files.find(link, false)?.inode.kind;
      if (kind !== 'symlink') return kind ? 'EINVAL' : 'ENOENT';
      return memory.put32(result, memory.putText(target, room, files.readLink(link)));
    },
    path_create_directory: (fd: number, at: number, length: number) =>
      void files.makeFolder(pathAt(fd, at, length)),
    path_remove_directory: (fd: number, at: number, length: number) => remove(pathAt(fd, at, length), true),
    path_unlink_file: (fd: number, at: number, length: number) => remove(pathAt(fd, at, length), false),
    path_rename: (fd: number, at: number, length: number, toFd: number, to: number, toLength: number) =>
      void files.move(pathAt(fd, at, length), pathAt(toFd, to, toLength)),
    path_symlink: (target: number, targetLength: number, fd: number, at: number, length: number) =>
      void files.makeLink(memory.text(target, targetLength), pathAt(fd, at, length)),
    path_link: () => 'EPERM',
  };
}
