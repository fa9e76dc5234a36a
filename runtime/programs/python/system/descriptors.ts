import type { Stat } from '../../../files/files.ts';
import { systemError } from '../../../kernel/system-error.ts';

export const FLAG = {
  ACCESS: 3,
  NONBLOCK: 0o4000,
  DIRECTORY: 0o200000,
  NOFOLLOW: 0o400000,
  CLOEXEC: 0o2000000,
};

export const FILE_TYPE = {
  pipe: 0o010000,
  device: 0o020000,
  folder: 0o040000,
  file: 0o100000,
  symlink: 0o120000,
  socket: 0o140000,
};

export type Status = Partial<Omit<Stat, 'kind'>> & { kind: keyof typeof FILE_TYPE };

/** What a descriptor points to: a file, a pipe, a socket or a standard stream. `dup` shares one. */
export abstract class Channel {
  flags = 2;
  references = 0;
  isTerminal = false;

  abstract status(): Status;
  /** Whether `read` would answer at once. */
  readable(): boolean {
    return true;
  }
  /** At most that many bytes, and none at the end. */
  abstract read(length: number): Uint8Array;
  /** The bytes become its own. */
  abstract write(bytes: Uint8Array): void;
  close(): void {}

  hold(): this {
    this.references++;
    return this;
  }

  release(): void {
    if (--this.references === 0) this.close();
  }
}

const MAX_DESCRIPTORS = 4096;

/** One process's table of open files. */
export class Descriptors {
  readonly #channels: (Channel | undefined)[] = [];
  /** Those that a child gets too. Python asks for each by name. */
  readonly inheritable = new Set<number>();

  find(fd: number): Channel | undefined {
    return this.#channels[fd];
  }

  get(fd: number): Channel {
    const channel = this.#channels[fd];
    if (!channel) throw systemError('EBADF');
    return channel;
  }

  add(channel: Channel, lowest = 0): number {
    let fd = lowest;
    while (this.#channels[fd]) fd++;
    return this.put(fd, channel);
  }

  put(fd: number, channel: Channel): number {
    if (fd < 0 || fd >= MAX_DESCRIPTORS) throw systemError('EMFILE');
    channel.hold();
    if (this.#channels[fd]) this.close(fd);
    this.#channels[fd] = channel;
    return fd;
  }

  close(fd: number): void {
    const channel = this.get(fd);
    this.#channels[fd] = undefined;
    this.inheritable.delete(fd);
    channel.release();
  }
}
