import { OPEN, type Files, type Stat } from '../../../files/files.ts';
import { childOf } from '../../../files/paths.ts';
import { systemError } from '../../../kernel/system-error.ts';
import { isInstalled } from '../layout.ts';
import { Channel, type Descriptors } from './descriptors.ts';

/** In place of a folder's descriptor: the working folder. */
export const HERE = -100;

/** A file or folder that has been opened. */
export class OpenFile extends Channel {
  position = 0;
  /** A folder's entries, as they were when it was first read. */
  entries?: [string, Stat['kind']][];
  readonly files: Files;
  readonly handle: number;

  constructor(files: Files, handle: number, flags: number) {
    super();
    this.files = files;
    this.handle = handle;
    this.flags = flags;
  }

  get path(): string {
    const { path } = this.files.describe(this.handle);
    if (path === undefined) throw systemError('ENOENT');
    return path;
  }

  status(): Stat {
    return this.files.describe(this.handle).inode;
  }

  read(length: number): Uint8Array {
    const bytes = this.files.readAt(this.handle, this.position, length);
    this.position += bytes.length;
    return bytes;
  }

  write(bytes: Uint8Array): void {
    this.position = this.files.writeAt(
      this.handle,
      bytes,
      this.flags & OPEN.O_APPEND ? undefined : this.position,
    );
  }

  override close(): void {
    this.files.close(this.handle);
  }
}

/** Where a path leads: to the sandbox's files, or to Python's own, which only its workers hold. */
export class Paths {
  cwd: string;
  readonly #sandbox: Files;
  readonly #installation: Files;
  readonly #descriptors: Descriptors;

  constructor(cwd: string, sandbox: Files, installation: Files, descriptors: Descriptors) {
    this.cwd = cwd;
    this.#sandbox = sandbox;
    this.#installation = installation;
    this.#descriptors = descriptors;
  }

  resolve(given: string, folder = HERE): { files: Files; path: string } {
    if (given === '') throw systemError('ENOENT');
    const path = given.startsWith('/')
      ? given
      : childOf(folder === HERE ? this.cwd : this.opened(folder).path, given);
    return { path, files: isInstalled(path) ? this.#installation : this.#sandbox };
  }

  opened(fd: number): OpenFile {
    const channel = this.#descriptors.get(fd);
    if (!(channel instanceof OpenFile)) throw systemError('EINVAL');
    return channel;
  }
}
