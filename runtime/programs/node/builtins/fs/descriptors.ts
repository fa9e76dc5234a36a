import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Stat } from '../../../../files/files.ts';
import { systemError } from '../../../../kernel/system-error.ts';
import { codedError } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { constants } from './values.ts';

const { O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;

/** Something that can be read and written: an open file, a standard stream or /dev/null. */
export interface Descriptor {
  /** Undefined for a stream. */
  stat?(): Stat;
  /** Where the file is now. Throws if it has been removed. */
  path(): string;
  /** With no `most`, all the rest. With no `at`, from the present position. */
  read(most?: number, at?: number): Uint8Array;
  write(bytes: Uint8Array, at?: number): void;
  truncate?(length: number): void;
  close?(): void;
}

function refuse(): never {
  throw systemError('EBADF');
}

const randomBytes = (count: number): Uint8Array =>
  crypto.getRandomValues(new Uint8Array(Math.min(count, 65_536)));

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
      '/dev/urandom': { path: refuse, read: (most = 0) => randomBytes(most), write: refuse },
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
    let fd = 17;
    while (this.#open.has(fd)) fd++;
    this.#open.set(fd, descriptor);
    return fd;
  }

  close(fd: number): void {
    this.get(fd).close?.();
    this.#open.delete(fd);
  }

  open(path: string, flagsGiven: string | number, mode = 0o666): Descriptor {
    const device = this.#devices[path];
    if (device) return device;
    const { files } = this.#program.kernel;
    const flags = flagsOf(flagsGiven);
    const handle = files.open(path, flags, mode & ~0o022);
    let position = 0;
    return {
      stat: () => files.describe(handle).inode,
      path: () => files.describe(handle).path ?? refuse(),
      truncate: (length) => files.truncate(handle, Math.max(length, 0)),
      close: () => files.close(handle),
      read(most, at) {
        const bytes = files.readAt(handle, at ?? position, most);
        if (at === undefined) position += bytes.length;
        return bytes;
      },
      write(bytes, at) {
        const end = files.writeAt(
          handle,
          new Uint8Array(bytes),
          flags & O_APPEND ? undefined : (at ?? position),
        );
        if (at === undefined) position = end;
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
