import { OPEN, type Stat } from '../../../../files/files.ts';
import { named } from '../../errors.ts';

export const constants = {
  ...{ F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1, COPYFILE_FICLONE: 2 },
  ...{ O_RDONLY: 0, ...OPEN },
  ...{ O_DIRECTORY: 65_536, O_NOFOLLOW: 131_072, O_NONBLOCK: 2048, O_SYNC: 1_052_672 },
  ...{
    S_IFMT: 0o170000,
    S_IFREG: 0o100000,
    S_IFDIR: 0o040000,
    S_IFLNK: 0o120000,
    S_IFIFO: 0o010000,
    S_IFCHR: 0o020000,
  },
  ...{
    S_IRWXU: 0o700,
    S_IRUSR: 0o400,
    S_IWUSR: 0o200,
    S_IXUSR: 0o100,
    S_IRWXG: 0o70,
    S_IRGRP: 0o40,
    S_IWGRP: 0o20,
  },
  ...{ S_IXGRP: 0o10, S_IRWXO: 0o7, S_IROTH: 0o4, S_IWOTH: 0o2, S_IXOTH: 0o1 },
};

const TYPE_BITS = {
  file: constants.S_IFREG,
  folder: constants.S_IFDIR,
  symlink: constants.S_IFLNK,
  pipe: constants.S_IFIFO,
};
const BLOCK = 4096;
const TIMES = ['atime', 'mtime', 'ctime', 'birthtime'];

class Typed {
  readonly #kind: keyof typeof TYPE_BITS;

  constructor(kind: keyof typeof TYPE_BITS) {
    this.#kind = kind;
  }

  isFile(): boolean {
    return this.#kind === 'file';
  }

  isDirectory(): boolean {
    return this.#kind === 'folder';
  }

  isSymbolicLink(): boolean {
    return this.#kind === 'symlink';
  }

  isFIFO(): boolean {
    return this.#kind === 'pipe';
  }
}

Object.assign(Typed.prototype, {
  isSocket: () => false,
  isBlockDevice: () => false,
  isCharacterDevice: () => false,
});

export class Stats extends Typed {
  /** With no inode, it describes a standard stream. */
  constructor(inode?: Stat, bigint = false) {
    super(inode?.kind ?? 'pipe');
    const size = inode?.kind === 'folder' ? BLOCK : (inode?.size ?? 0);
    const time = inode?.mtimeMs ?? 0;
    // One literal, and dates only on request: tools make these by the ten thousand.
    const numbers = {
      dev: 1,
      mode: TYPE_BITS[inode?.kind ?? 'pipe'] | (inode?.mode ?? 0o600),
      nlink: 1,
      uid: 1000,
      gid: 1000,
      rdev: 0,
      blksize: BLOCK,
      ino: inode?.ino ?? 0,
      size,
      blocks: Math.ceil(size / BLOCK) * 8,
      atimeMs: time,
      mtimeMs: time,
      ctimeMs: time,
      birthtimeMs: time,
    };
    Object.assign(this, numbers);
    if (!bigint) return;
    for (const [key, value] of Object.entries(numbers)) Reflect.set(this, key, BigInt(Math.floor(value)));
    for (const key of TIMES) Reflect.set(this, `${key}Ns`, BigInt(Math.floor(time)) * 1_000_000n);
  }
}

for (const key of TIMES) {
  Object.defineProperty(Stats.prototype, key, {
    enumerable: true,
    configurable: true,
    get() {
      return (this[key] = new Date(Number(this[`${key}Ms`])));
    },
    set(value: unknown) {
      Object.defineProperty(this, key, { value, enumerable: true, writable: true, configurable: true });
    },
  });
}

export class Dirent extends Typed {
  name: string;
  parentPath: string;
  path: string;

  constructor(name: string, parentPath: string, kind: Stat['kind']) {
    super(kind);
    this.name = name;
    this.parentPath = this.path = parentPath;
  }
}

named({ Stats, Dirent });
