/** The system calls that take a path. */
import { OPEN, type Files } from '../../../files/files.ts';
import { encode } from '../../../kernel/bytes.ts';
import { isStaleBytecode } from '../bytecode.ts';
import type { Memory } from '../memory.ts';
import type { Answer, SystemCalls } from './calls.ts';
import type { System } from './system.ts';
import { FILE_TYPE, FLAG, type Status } from './descriptors.ts';
import { HERE, OpenFile } from './paths.ts';
import { Device, DEVICES } from './streams.ts';

const AT = { NOFOLLOW: 0x100, REMOVE_FOLDER: 0x200 };
const [TIME_NOW, TIME_UNCHANGED] = [0x3fffffff, 0x3ffffffe];
const ENTRY_BYTES = 280;
const BLOCK_BYTES = 4096;
const STANDARD_STREAMS = ['/dev/stdin', '/dev/stdout', '/dev/stderr'];

/** Fills a `struct stat`. */
export function writeStatus(memory: Memory, at: number, status: Status): void {
  const { kind, mode = 0o600, size = 0, ino = 0, mtimeMs = 0 } = status;
  memory.at(at, 96).fill(0);
  memory.setInt(at + 4, FILE_TYPE[kind] | mode);
  memory.setInt(at + 8, 1);
  memory.setLong(at + 24, kind === 'folder' ? BLOCK_BYTES : size);
  memory.setInt(at + 32, BLOCK_BYTES);
  memory.setInt(at + 36, Math.ceil(size / 512));
  const seconds = Math.floor(mtimeMs / 1000);
  for (const time of [at + 40, at + 56, at + 72]) {
    memory.setLong(time, seconds);
    memory.setInt(time + 8, (mtimeMs - seconds * 1000) * 1e6);
  }
  memory.setLong(at + 88, ino);
}

export function fileCalls({ memory, paths, descriptors, kernel }: System): SystemCalls<'files'> {
  let umask = 0o022;
  const at = (folder: number, text: number): { files: Files; path: string } =>
    paths.resolve(memory.text(text), folder);

  function descriptorNamed(path: string): number {
    return path.startsWith('/dev/fd/')
      ? Number(path.slice('/dev/fd/'.length))
      : STANDARD_STREAMS.indexOf(path);
  }

  function stat(folder: number, text: number, into: number, flags = 0): Answer {
    const { files, path } = at(folder, text);
    if (path in DEVICES) return writeStatus(memory, into, { kind: 'device', mode: 0o666 });
    const stream = descriptors.find(descriptorNamed(path));
    if (stream) return writeStatus(memory, into, stream.status());
    const found = files.lookUp(path, !(flags & AT.NOFOLLOW));
    if (typeof found === 'string') return found;
    if (!found.inode) return 'ENOENT';
    writeStatus(memory, into, found.inode);
    // The two sets of files number theirs alike, and the device tells them apart.
    if (files !== kernel.files) memory.setInt(into, 1);
  }

  function open(folder: number, text: number, flags: number, rest: number): Answer {
    const { files, path } = at(folder, text);
    const device = DEVICES[path];
    const stream = device ? new Device(device) : descriptors.find(descriptorNamed(path));
    if (stream) return descriptors.add(stream);
    if (path === '/dev/tty') return 'ENXIO';
    if (flags & FLAG.NOFOLLOW && files.find(path, false)?.inode.kind === 'symlink') return 'ELOOP';
    if (flags & FLAG.DIRECTORY && files.existing(path).inode.kind !== 'folder') return 'ENOTDIR';
    if (!(flags & FLAG.ACCESS) && isStaleBytecode(paths, path)) return 'ENOENT';
    const mode = flags & OPEN.O_CREAT ? memory.int(rest) & 0o7777 & ~umask : 0;
    return descriptors.add(new OpenFile(files, files.open(path, flags, mode), flags));
  }

  function list(fd: number, into: number, room: number): Answer {
    const folder = paths.opened(fd);
    if (folder.position === 0) folder.entries = folder.files.list(folder.path);
    const entries =
      folder.entries?.slice(folder.position, folder.position + Math.floor(room / ENTRY_BYTES)) ?? [];
    for (const [index, [name, kind]] of entries.entries()) {
      const entry = into + index * ENTRY_BYTES;
      memory.setLong(entry, ++folder.position);
      memory.setLong(entry + 8, folder.position);
      memory.setShort(entry + 16, ENTRY_BYTES);
      memory.put(entry + 18, [FILE_TYPE[kind] >> 12, ...encode(name).subarray(0, 255), 0]);
    }
    return entries.length * ENTRY_BYTES;
  }

  function enter(given: string): Answer {
    const { files, path } = paths.resolve(given);
    const found = files.existing(path);
    if (found.inode.kind !== 'folder') return 'ENOTDIR';
    paths.cwd = found.path;
  }

  function remove(folder: number, text: number, flags: number): Answer {
    const { files, path } = at(folder, text);
    const isFolder = files.existing(path, false).inode.kind === 'folder';
    if (isFolder !== Boolean(flags & AT.REMOVE_FOLDER)) return isFolder ? 'EISDIR' : 'ENOTDIR';
    files.remove(path);
  }

  function changeMode(folder: number, text: number, mode: number, flags = 0): void {
    const { files, path } = at(folder, text);
    files.touch(path, { mode: mode & 0o7777 }, !(flags & AT.NOFOLLOW));
  }

  function describeDisk(_: number, _size: number, into: number): void {
    memory.at(into, 64).fill(0);
    for (const offset of [4, 60]) memory.setInt(into + offset, BLOCK_BYTES);
    for (const offset of [8, 16, 24]) memory.setLong(into + offset, 2 ** 30 / BLOCK_BYTES);
    memory.setInt(into + 56, 255);
  }

  return {
    __syscall_openat: open,
    __syscall_getdents64: list,
    __syscall_stat64: (text, into) => stat(HERE, text, into),
    __syscall_lstat64: (text, into) => stat(HERE, text, into, AT.NOFOLLOW),
    __syscall_newfstatat: stat,
    __syscall_faccessat(folder, text, wanted) {
      const { files, path } = at(folder, text);
      if (path in DEVICES) return;
      const found = files.existing(path);
      const denied =
        (wanted & 1 && !(found.inode.mode & 0o111)) || (wanted & 4 && files.readDenied(found.path));
      return denied ? 'EACCES' : 0;
    },
    __syscall_getcwd(into, room) {
      const bytes = encode(`${paths.cwd}\0`);
      if (bytes.length > room) return 'ERANGE';
      memory.put(into, bytes);
      return bytes.length;
    },
    __syscall_chdir: (text) => enter(memory.text(text)),
    __syscall_fchdir: (fd) => enter(paths.opened(fd).path),
    __syscall_mkdirat(folder, text, mode) {
      const { files, path } = at(folder, text);
      files.makeFolder(path, mode & 0o7777 & ~umask);
    },
    __syscall_rmdir: (text) => remove(HERE, text, AT.REMOVE_FOLDER),
    __syscall_unlinkat: remove,
    __syscall_renameat(fromFolder, fromText, toFolder, toText) {
      const [from, to] = [at(fromFolder, fromText), at(toFolder, toText)];
      return from.files === to.files ? from.files.move(from.path, to.path) : 'EXDEV';
    },
    __syscall_symlinkat(target, folder, text) {
      const { files, path } = at(folder, text);
      files.makeLink(memory.text(target), path);
    },
    __syscall_readlinkat(folder, text, into, room) {
      const { files, path } = at(folder, text);
      const target = encode(files.readLink(path)).subarray(0, room);
      memory.put(into, target);
      return target.length;
    },
    __syscall_truncate64(text, length) {
      const { files, path } = at(HERE, text);
      const handle = files.open(path, OPEN.O_WRONLY, 0);
      try {
        files.truncate(handle, Number(length));
      } finally {
        files.close(handle);
      }
    },
    __syscall_utimensat(folder, text, times, flags) {
      const { files, path } = text && memory.text(text) ? at(folder, text) : paths.opened(folder);
      const nanoseconds = times ? memory.int(times + 24) : TIME_NOW;
      if (nanoseconds === TIME_UNCHANGED) return;
      const mtimeMs =
        nanoseconds === TIME_NOW ? Date.now() : memory.long(times + 16) * 1000 + nanoseconds / 1e6;
      files.touch(path, { mtimeMs }, !(flags & AT.NOFOLLOW));
    },
    __syscall_chmod: (text, mode) => changeMode(HERE, text, mode),
    __syscall_fchmodat2: changeMode,
    __syscall_fchmod(fd, mode) {
      const { files, path } = paths.opened(fd);
      files.touch(path, { mode: mode & 0o7777 });
    },
    __syscall_umask_js(mask) {
      const before = umask;
      umask = mask & 0o777;
      return before;
    },
    // The sandbox has one user, who owns every file.
    __syscall_fchownat() {},
    __syscall_fchown32() {},
    __syscall_mknodat: () => 'EPERM',
    __syscall_statfs64: describeDisk,
    __syscall_fstatfs64: describeDisk,
  };
}
