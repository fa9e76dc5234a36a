import { concat } from '../../../../../common/bytes.ts';
import { isBelow } from '../../../../files/paths.ts';
import { isSystemError, systemError } from '../../../../kernel/system-error.ts';
import { codedError, invalidType } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { asBuffer, Buffer, bytesOf } from '../buffer.ts';
import { path } from '../path.ts';
import { fileURLToPath } from '../url.ts';
import type { Descriptor, Descriptors } from './descriptors.ts';
import { constants, Dirent, Stats } from './values.ts';

type PathLike = string | URL | Uint8Array;
type Target = PathLike | number | { fd: number };
type Time = number | string | Date;

export interface Options {
  encoding?: BufferEncoding | 'buffer' | null;
  flag?: string | number;
  mode?: number | string;
  recursive?: boolean;
  force?: boolean;
  errorOnExist?: boolean;
  dereference?: boolean;
  withFileTypes?: boolean;
  throwIfNoEntry?: boolean;
  bigint?: boolean;
  filter?(source: string, target: string): boolean;
}

export type Operations = Record<string, (...args: never[]) => unknown>;

export function pathOf(given: unknown): string {
  if (typeof given === 'string') return given;
  if (given instanceof URL) return fileURLToPath(given);
  if (given instanceof Uint8Array) return asBuffer(given).toString();
  throw invalidType('path', 'of type string or an instance of Buffer or URL', given);
}

export const optionsOf = <Given extends object = Options>(given: unknown): Given =>
  (typeof given === 'string' ? { encoding: given } : (given ?? {})) as Given;

const modeOf = (mode?: number | string): number | undefined =>
  typeof mode === 'string' ? parseInt(mode, 8) : mode;
const millisecondsOf = (time: Time): number =>
  typeof time === 'object' ? Number(time) : Number(time) * 1000;
const positionOf = (at: unknown): number | undefined =>
  at == null || Number(at) < 0 ? undefined : Number(at);

/** Every `fs` call in its synchronous form, by its name without `Sync`. The other forms are made from these. */
export function createOperations(program: Program, descriptors: Descriptors): Operations {
  const { files } = program.kernel;

  function absolute(given: unknown): string {
    const text = pathOf(given);
    if (text === '') throw systemError('ENOENT');
    return text.startsWith('/') ? text : `${program.cwd}/${text}`;
  }

  /** Closes the file afterwards, if it had to open it. */
  function using<Result>(
    target: Target,
    { flag, mode }: Options,
    use: (descriptor: Descriptor) => Result,
  ): Result {
    if (typeof target === 'number') return use(descriptors.get(target));
    if (typeof target === 'object' && target && 'fd' in target) return use(descriptors.get(target.fd));
    const descriptor = descriptors.open(absolute(target), flag ?? 'r', modeOf(mode));
    try {
      return use(descriptor);
    } finally {
      descriptor.close?.();
    }
  }

  /** A file that one call to the kernel can read or write whole. */
  const isPlainFile = (target: Target): target is PathLike =>
    (typeof target === 'string' || target instanceof URL) && !descriptors.isDevice(absolute(target));

  function readFile(target: Target, given?: unknown): string | Buffer {
    const options = optionsOf(given);
    const { encoding, flag = 'r' } = options;
    const bytes =
      flag === 'r' && isPlainFile(target)
        ? files.read(absolute(target))
        : using(target, options, (file) => file.read());
    return encoding && encoding !== 'buffer' ? asBuffer(bytes).toString(encoding) : Buffer.from(bytes);
  }

  function writeFile(target: Target, data: unknown, given: unknown, usualFlag = 'w'): void {
    const { encoding, flag = usualFlag, mode } = optionsOf(given);
    const bytes = bytesOf(data, encoding);
    if (flag !== 'w' || !isPlainFile(target))
      return using(target, { flag, mode }, (file) => file.write(bytes));
    files.write(absolute(target), new Uint8Array(bytes), (modeOf(mode) ?? 0o666) & ~0o022);
  }

  const stat = (follow: boolean) => (target: PathLike, options?: Options) => {
    const file = absolute(target);
    if (descriptors.isDevice(file)) return new Stats();
    const found = options?.throwIfNoEntry === false ? files.find(file, follow) : files.existing(file, follow);
    return found && new Stats(found.inode, options?.bigint);
  };

  function readdir(target: PathLike, given?: unknown): (string | Dirent)[] {
    const { recursive, withFileTypes } = optionsOf(given);
    const top = pathOf(target);
    const found: (string | Dirent)[] = [];
    const folders = [''];
    for (const folder of folders) {
      for (const [name, kind] of files.list(`${absolute(top)}/${folder}`)) {
        const below = folder ? `${folder}/${name}` : name;
        found.push(withFileTypes ? new Dirent(name, folder ? path.join(top, folder) : top, kind) : below);
        if (recursive && kind === 'folder') folders.push(below);
      }
    }
    return found;
  }

  const truncate = (target: Target, length = 0): void =>
    using(target, { flag: 'r+' }, (file) => file.truncate?.(length));

  function copyFile(source: PathLike, target: PathLike, flags = 0): void {
    const { inode } = files.existing(absolute(source));
    if (flags & constants.COPYFILE_EXCL && files.find(absolute(target), false)) throw systemError('EEXIST');
    files.write(absolute(target), new Uint8Array(files.read(absolute(source))), inode.mode);
  }

  function cp(source: PathLike, target: PathLike, options: Options = {}): void {
    const [from, to] = [pathOf(source), pathOf(target)];
    if (options.filter?.(from, to) === false) return;
    const { inode, path: real } = files.existing(absolute(from), options.dereference === true);
    const destination = path.resolve(program.cwd, to);
    if (destination === real || isBelow(destination, real)) {
      throw codedError(
        Error,
        'ERR_FS_CP_EINVAL',
        `Cannot copy ${from} to itself or a subdirectory of itself ${to}`,
      );
    }
    if (inode.kind === 'folder') {
      if (!options.recursive)
        throw codedError(
          Error,
          'ERR_FS_EISDIR',
          `Path is a directory: cp returned EISDIR (${from} is a directory (not copied)) ${from}`,
        );
      files.makeFolders(destination);
      for (const [name] of files.list(real)) cp(path.join(from, name), path.join(to, name), options);
    } else if (options.force !== false || !files.find(destination, false)) {
      files.makeFolders(path.dirname(destination));
      if (inode.kind === 'file') return copyFile(from, to);
      if (files.find(destination, false)) files.remove(destination);
      files.makeLink(path.resolve(path.dirname(real), files.readLink(real)), destination);
    } else if (options.errorOnExist)
      throw codedError(
        Error,
        'ERR_FS_CP_EEXIST',
        `Target already exists: cp returned EEXIST (${to} already exists) ${to}`,
      );
  }

  function read(fd: number, buffer: ArrayBufferView, ...rest: unknown[]): number {
    const given =
      typeof rest[0] === 'object' && rest[0]
        ? rest[0]
        : { offset: rest[0], length: rest[1], position: rest[2] };
    const { offset, length, position } = given as Record<string, number | null | undefined>;
    const room = asBuffer(buffer).subarray(offset ?? 0);
    const bytes = descriptors.get(fd).read(Math.min(length ?? Infinity, room.length), positionOf(position));
    room.set(bytes);
    return bytes.length;
  }

  const readv = (fd: number, buffers: Uint8Array[], at?: number): number =>
    buffers.reduce((sum, buffer) => sum + read(fd, buffer, 0, buffer.length, at == null ? at : at + sum), 0);

  function write(fd: number, data: unknown, ...rest: unknown[]): number {
    const asText = { position: rest[0], encoding: rest[1] };
    const asBytes =
      typeof rest[0] === 'object' && rest[0]
        ? rest[0]
        : { offset: rest[0], length: rest[1], position: rest[2] };
    const { offset, length, position, encoding } = (typeof data === 'string' ? asText : asBytes) as Record<
      string,
      never
    >;
    const bytes = bytesOf(data, encoding, 'buffer')
      .subarray(offset ?? 0)
      .subarray(0, length ?? undefined);
    descriptors.get(fd).write(bytes, positionOf(position));
    return bytes.length;
  }

  /** There is one user and no disk, so these only check that the file is there. */
  const exists = (target: PathLike): void => void files.existing(absolute(target));
  const isOpen = (fd: number): void => void descriptors.get(fd);

  const operations: Operations = {
    ...{ readFile, truncate, ftruncate: truncate, readv },
    ...{ readdir, copyFile, cp, read, write, stat: stat(true), lstat: stat(false) },
    ...{ chown: exists, lchown: exists, fchown: isOpen, fsync: isOpen, fdatasync: isOpen },
    writeFile: (target: Target, data: unknown, given?: unknown) => writeFile(target, data, given),
    appendFile: (target: Target, data: unknown, given?: unknown) => writeFile(target, data, given, 'a'),
    open: (target: PathLike, flags?: string | number, mode?: number) =>
      descriptors.add(descriptors.open(absolute(target), flags ?? 'r', modeOf(mode ?? undefined))),
    close: (fd: number) => descriptors.close(fd),
    fstat: (fd: number, options?: Options) => new Stats(descriptors.get(fd).stat?.(), options?.bigint),
    writev: (fd: number, buffers: Uint8Array[], at?: number) => write(fd, concat(buffers), 0, undefined, at),
    access(target: PathLike, mode = 0) {
      if (descriptors.isDevice(absolute(target))) return;
      if (mode & ~(files.existing(absolute(target)).inode.mode >> 6)) throw systemError('EACCES');
    },
    mkdir(target: PathLike, given?: Options | number) {
      const { recursive, mode } = typeof given === 'object' && given ? given : ({ mode: given } as Options);
      const permissions = (modeOf(mode) ?? 0o777) & ~0o022;
      if (!recursive) return files.makeFolder(absolute(target), permissions);
      const first = files.makeFolders(absolute(target), permissions);
      return pathOf(target).startsWith('/') ? first : first?.slice(program.cwd.length + 1);
    },
    mkdtemp(prefix: PathLike) {
      const name = pathOf(prefix) + Math.random().toString(36).slice(2, 8).padEnd(6, '0');
      files.makeFolder(absolute(name), 0o700);
      return name;
    },
    rm(target: PathLike, { force, recursive }: Options = {}) {
      if (force && !files.find(absolute(target), false)) return;
      if (!recursive && files.existing(absolute(target), false).inode.kind === 'folder') {
        const message = `Path is a directory: rm returned EISDIR (is a directory) ${pathOf(target)}`;
        throw Object.assign(codedError(Error, 'ERR_FS_EISDIR', message), {
          errno: 21,
          syscall: 'rm',
          path: pathOf(target),
        });
      }
      files.remove(absolute(target), true);
    },
    rmdir(target: PathLike, options?: Options) {
      if (files.existing(absolute(target), false).inode.kind !== 'folder') throw systemError('ENOTDIR');
      files.remove(absolute(target), options?.recursive);
    },
    unlink(target: PathLike) {
      if (files.existing(absolute(target), false).inode.kind === 'folder') throw systemError('EISDIR');
      files.remove(absolute(target));
    },
    rename: (from: PathLike, to: PathLike) => files.move(absolute(from), absolute(to)),
    symlink: (target: PathLike, link: PathLike) => files.makeLink(pathOf(target), absolute(link)),
    link() {
      throw systemError('EPERM', 'the embedded runtime has no hard links; copy the file or use a symlink');
    },
    readlink: (target: PathLike) => files.readLink(absolute(target)),
    realpath: (target: PathLike) => files.existing(absolute(target)).path,
    chmod: (target: PathLike, mode: number) => files.touch(absolute(target), { mode: modeOf(mode) }),
    fchmod: (fd: number, mode: number) => files.touch(descriptors.get(fd).path(), { mode: modeOf(mode) }),
    utimes: (target: PathLike, _: Time, time: Time) =>
      files.touch(absolute(target), { mtimeMs: millisecondsOf(time) }),
    lutimes: (target: PathLike, _: Time, time: Time) =>
      files.touch(absolute(target), { mtimeMs: millisecondsOf(time) }, false),
    futimes: (fd: number, _: Time, time: Time) =>
      files.touch(descriptors.get(fd).path(), { mtimeMs: millisecondsOf(time) }),
  };
  return Object.fromEntries(
    Object.entries(operations).map(([name, run]) => [name, reporting(program, name, run)]),
  );
}

const SYSCALLS: Record<string, string> = {
  ...{ readFile: 'open', writeFile: 'open', appendFile: 'open', truncate: 'open', readdir: 'scandir' },
  ...{ rm: 'lstat', cp: 'lstat', copyFile: 'copyfile', utimes: 'utime' },
};

/** Adds the call and its paths to an error, as Node does. */
function reporting(program: Program, name: string, run: Operations[string]): Operations[string] {
  return (...args: never[]) => {
    program.checkAlive();
    try {
      return run(...args);
    } catch (error) {
      if (!isSystemError(error) || 'syscall' in error) throw error;
      const whileReading = name === 'readFile' && (error.code === 'EISDIR' || typeof args[0] === 'number');
      const syscall = whileReading ? 'read' : (SYSCALLS[name] ?? name);
      const count =
        whileReading || typeof args[0] === 'number'
          ? 0
          : /^(rename|copyFile|symlink|link)$/.test(name)
            ? 2
            : 1;
      const [first, second] = args.slice(0, count).map(pathOf);
      const where =
        (first === undefined ? '' : ` '${first}'`) + (second === undefined ? '' : ` -> '${second}'`);
      const { errno, code } = error;
      const details = {
        errno,
        code,
        syscall,
        ...(first !== undefined && { path: first }),
        ...(second !== undefined && { dest: second }),
      };
      throw Object.assign(new Error(`${error.message}, ${syscall}${where}`), details);
    }
  };
}
