import { concat } from '../../../../../common/bytes.ts';
import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Inode } from '../../../../files/volume.ts';
import { systemError } from '../../../../kernel/system-error.ts';
import { codedError } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { constants } from './values.ts';

const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;
const MAX_OPEN = 4096;

/** Something that can be read and written: an open file, a standard stream or /dev/null. */
export interface Descriptor {
  /** Undefined for a stream. */
  inode?: Inode;
  /** Where the file is now. Throws if it has been removed. */
  path(): string;
  /** With no `most`, all the rest. With no `at`, from the present position. */
  read(most?: number, at?: number): Uint8Array;
  write(bytes: Uint8Array, at?: number): void;
}

function refuse(): never {
  throw systemError('EBADF');
}

export class Descriptors {
  readonly #program: Program;
  readonly #open = new Map<number, Descriptor>();
  readonly #devices: Record<string, Descriptor | undefined>;

  constructor(program: Program) {
    const { stdin, kernel } = program;
    const output = (name: 'stdout' | 'stderr'): Descriptor => ({
      path: refuse,
      read: refuse,
      write: (bytes) => kernel.output(name, bytes),
    });
    this.#program = program;
    this.#devices = {
      '/dev/stdin': { path: refuse, read: (most) => stdin.readNow(most), write: refuse },
      '/dev/stdout': output('stdout'),
      '/dev/stderr': output('stderr'),
      '/dev/null': { path: refuse, read: () => NO_BYTES, write() {} },
    };
    Object.values(this.#devices)
      .slice(0, 3)
      .forEach((device, fd) => this.#open.set(fd, device as Descriptor));
  }

  get(fd: number): Descriptor {
    return this.#open.get(fd) ?? refuse();
  }

  isDevice(path: string): boolean {
    return path in this.#devices;
  }

  add(descriptor: Descriptor): number {
    if (this.#open.size >= MAX_OPEN) throw systemError('EMFILE');
    let fd = 17;
    while (this.#open.has(fd)) fd++;
    this.#open.set(fd, descriptor);
    return fd;
  }

  close(fd: number): void {
    if (!this.#open.delete(fd)) refuse();
  }

  /** `contents` fills a file that is being created or emptied, in the same step. */
  open(given: string, flagsGiven: string | number, mode = 0o666, contents = NO_BYTES): Descriptor {
    const device = this.#devices[given];
    if (device) {
      if (contents.length > 0) device.write(contents);
      return device;
    }
    const { files } = this.#program.kernel;
    const flags = flagsOf(flagsGiven);
    const writes = (flags & (O_WRONLY | O_RDWR)) !== 0;
    const found = files.locate(given);
    if (found.inode ? flags & O_CREAT && flags & O_EXCL : !(flags & O_CREAT))
      throw systemError(found.inode ? 'EEXIST' : 'ENOENT');
    if (writes && found.inode?.kind === 'folder') throw systemError('EISDIR');
    if (writes && flags & O_TRUNC) files.write(given, contents, mode & ~0o022);
    else if (!found.inode) {
      // Not as a whole new file, which would undo what another process has just added to it.
      files.patch(given, NO_BYTES);
      if (mode !== 0o666) files.touch(given, { mode: mode & ~0o022 });
    }

    const { inode } = files.existing(found.path);
    let position = 0;
    let known: string | undefined = found.path;
    /** A file stays open while it is renamed or removed. */
    const whereNow = (): string | undefined => {
      if (known === undefined || files.volume.get(known) === inode) return known;
      known = undefined;
      files.volume.walk('/', (path, other) => void (other === inode && (known = path)));
      return known;
    };
    return {
      inode,
      path: () => whereNow() ?? refuse(),
      read(most = Infinity, at) {
        if (inode.kind !== 'file') throw systemError('EISDIR');
        if (flags & O_WRONLY) refuse();
        const bytes = inode.bytes.subarray(at ?? position, (at ?? position) + most);
        if (at === undefined) position += bytes.length;
        return bytes;
      },
      write(bytes, at) {
        if (!writes || inode.kind !== 'file') refuse();
        const start = flags & O_APPEND ? inode.bytes.length : (at ?? position);
        const path = whereNow();
        if (path !== undefined)
          files.patch(path, new Uint8Array(bytes), flags & O_APPEND ? undefined : start);
        else
          inode.bytes = concat([
            inode.bytes.subarray(0, start),
            bytes,
            inode.bytes.subarray(start + bytes.length),
          ]);
        if (at === undefined) position = start + bytes.length;
      },
    };
  }
}

function flagsOf(flags: string | number): number {
  if (typeof flags === 'number') return flags;
  const [, kind] = /^[sx]?([rwa])[sx]?\+?$/.exec(flags) ?? [];
  if (!kind)
    throw codedError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      `The argument 'flags' is invalid. Received '${flags}'`,
    );
  const access = flags.endsWith('+') ? O_RDWR : kind === 'r' ? 0 : O_WRONLY;
  const creation = kind === 'r' ? 0 : O_CREAT | (kind === 'w' ? O_TRUNC : O_APPEND);
  return access | creation | (flags.includes('x') ? O_EXCL : 0);
}
