import { systemError } from '../kernel/system-error.ts';

export interface Stat {
  kind: 'file' | 'folder' | 'symlink';
  ino: number;
  mode: number;
  mtimeMs: number;
  size: number;
  /** Differs after every change to the contents, and between any two files. */
  version: number;
}

export interface Located {
  /** With no symlink, `.` or `..` left in it. */
  path: string;
  /** Undefined when the last part does not exist. */
  inode?: Stat;
}

export type Miss = 'ENOENT' | 'ENOTDIR' | 'ELOOP' | 'ENAMETOOLONG';

/** 'rename' is a path that came or went, as `fs.watch` calls it. */
export type Watcher = (path: string, how: 'change' | 'rename') => void;

/** Linux's flags for `open`. */
export const OPEN = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024 };

/** POSIX file operations. Each is synchronous and atomic. Paths are absolute. Bytes given to it become its own. */
export interface FileCalls {
  /** Answers a miss with its code, since making an error costs far more than a lookup. */
  lookUp(path: string, followLast: boolean): Located | Miss;
  read(path: string): Uint8Array;
  /** Whether a deny rule keeps this job from reading a file here, even one that no longer exists. */
  readDenied(path: string): boolean;
  list(path: string): [string, Stat['kind']][];
  /** What a folder holds, with attributes. Null if that is more than `most` entries. */
  listStats(path: string, most: number): [string, Stat][] | null;
  readLink(path: string): string;
  write(path: string, bytes: Uint8Array, newMode?: number): void;
  append(path: string, bytes: Uint8Array): void;
  makeFolder(path: string, mode?: number): void;
  /** Returns the first folder that it had to make. */
  makeFolders(path: string, mode?: number): string | undefined;
  makeLink(target: string, path: string): void;
  remove(path: string, recursive?: boolean): void;
  move(from: string, to: string): void;
  touch(path: string, change: { mode?: number; mtimeMs?: number }, followLast?: boolean): void;
  /** Returns a handle, which stays good while the file is renamed or removed. */
  open(path: string, flags: number, newMode: number): number;
  /** The path is missing once the file has been removed. */
  describe(handle: number): { path?: string; inode: Stat };
  readAt(handle: number, at: number, length?: number): Uint8Array;
  /** With no `at`, it appends. Returns where the write ended. */
  writeAt(handle: number, bytes: Uint8Array, at?: number): number;
  truncate(handle: number, length: number): void;
  close(handle: number): void;
}

/** The files as a job sees them: through the supervisor, or in a copy of its own. */
export interface Files extends FileCalls {
  /** For callers that expect to miss. */
  find(path: string, followLast?: boolean): Required<Located> | undefined;
  existing(path: string, followLast?: boolean): Required<Located>;
  /** Hears of changes by any process, until the function that it returns is called. */
  watch(watcher: Watcher): () => void;
}

export function orNothing(result: Located | Miss): Required<Located> | undefined {
  return typeof result !== 'string' && result.inode ? (result as Required<Located>) : undefined;
}

export function orThrow<Found extends { inode?: unknown }>(result: Found | Miss): Required<Found> {
  if (typeof result === 'string') throw systemError(result);
  if (!result.inode) throw systemError('ENOENT');
  return result as Required<Found>;
}
