/** SQLite's view of the operating system (https://sqlite.org/vfs.html), made of the process's `fs`. */
import { encode } from '../../../../kernel/bytes.ts';
import { path } from '../path.ts';
import { BUSY, bytesAt, heap, OK, place, pointerTo, setInts, sqlite, structure, textAt } from './engine.ts';
import { Locks, sleep, type System } from './locks.ts';
import { WalIndex } from './wal-index.ts';

interface OpenFile {
  fd: number;
  name: string;
  locks: Locks;
  index?: WalIndex;
}

export const OPEN = { readOnly: 1, readWrite: 2, create: 4, deleteOnClose: 8, exclusive: 0x10, uri: 0x40 };
const LOCK = { none: 0, shared: 1, reserved: 2 };
const IO_ERROR = 10;
const NOT_FOUND = 12;
const FULL = 13;
const CANNOT_OPEN = 14;
const SHORT_READ = 522;
const SECTOR_BYTES = 4096;
const POWERSAFE_OVERWRITE = 0x1000;
const MAX_PATH_BYTES = 1024;
/** Milliseconds from the start of the Julian calendar to that of Unix time. */
const UNIX_EPOCH = 210_866_760_000_000n;

type Method<Self> = (self: Self, ...args: never[]) => unknown;

/** No exception may pass through SQLite, which would be left halfway. */
function method(parameters: string, run: Method<number>, failure = IO_ERROR): number {
  return pointerTo((self: number, ...args: never[]) => {
    try {
      return run(self, ...args) ?? OK;
    } catch (error) {
      return /ENOSPC|EFBIG/.test(Object(error).code) ? FULL : failure;
    }
  }, `i${parameters}`);
}

/** The same steps as in SQLite's Unix driver: a writer that waits for readers to leave keeps new ones out. */
function lock({ locks }: OpenFile, level: number): number {
  if (level === LOCK.reserved) return locks.acquire('reserved', 'exclusive') ? OK : BUSY;
  if (level > LOCK.reserved)
    return locks.acquire('pending', 'exclusive') && !locks.hasRival('read', 'exclusive') ? OK : BUSY;
  locks.acquire('read', 'shared');
  if (!locks.hasRival('pending', 'shared')) return OK;
  locks.release('read');
  return BUSY;
}

function unlock({ locks }: OpenFile, level: number): void {
  locks.release('pending', 'reserved', ...(level === LOCK.none ? ['read'] : []));
}

function fileMethods(system: System, files: Map<number, OpenFile>): number {
  const { fs } = system;
  const onFile = (parameters: string, run: Method<OpenFile>): number =>
    method(parameters, (pointer, ...args) => run(files.get(pointer) as OpenFile, ...args));
  const methods = {
    close: method('', (pointer) => {
      const file = files.get(pointer) as OpenFile;
      files.delete(pointer);
      unlock(file, LOCK.none);
      fs.closeSync(file.fd);
    }),
    read: onFile('iij', ({ fd }, into: number, length: number, at: bigint) => {
      const bytes = bytesAt(into, length);
      const count = fs.readSync(fd, bytes, 0, length, Number(at));
      bytes.fill(0, count);
      return count < length ? SHORT_READ : OK;
    }),
    write: onFile('iij', ({ fd }, from: number, length: number, at: bigint) => {
      fs.writeSync(fd, bytesAt(from, length), 0, length, Number(at));
    }),
    truncate: onFile('j', ({ fd }, size: bigint) => fs.ftruncateSync(fd, Number(size))),
    sync: onFile('i', () => OK),
    size: onFile('i', ({ fd }, out: number) => heap().setBigInt64(out, BigInt(fs.fstatSync(fd).size), true)),
    lock: onFile('i', lock),
    unlock: onFile('i', unlock),
    isReserved: onFile('i', ({ locks }, out: number) =>
      setInts(out, Number(locks.hasRival('reserved', 'shared'))),
    ),
    control: onFile('ii', () => NOT_FOUND),
    sectorSize: onFile('', () => SECTOR_BYTES),
    characteristics: onFile('', () => POWERSAFE_OVERWRITE),
    mapIndex: onFile('iiii', (file, region: number, _size: number, _extend: number, out: number) => {
      file.index ??= WalIndex.attach(system, file.locks);
      setInts(out, file.index?.map(region) ?? 0);
      return file.index ? OK : BUSY;
    }),
    lockIndex: onFile('iii', ({ index }, first: number, count: number, flags: number) =>
      index?.lock(first, count, flags),
    ),
    barrier: pointerTo((pointer: number) => files.get(pointer)?.index?.exchange(), 'i', ''),
    unmapIndex: onFile('i', (file, isLast: number) => {
      file.index = void file.index?.detach();
      // One that came with the project is of no use once the WAL is gone.
      if (isLast) fs.rmSync(`${file.name}-shm`, { force: true });
    }),
  };
  return structure(2, ...Object.values(methods), 0, 0);
}

export function registerVfs(system: System): void {
  const { fs } = system;
  const { O_RDONLY, O_RDWR, O_CREAT, O_EXCL } = fs.constants;
  const files = new Map<number, OpenFile>();
  const methodsOfFiles = fileMethods(system, files);

  function open(_vfs: number, given: number, pointer: number, flags: number, outFlags: number): void {
    setInts(pointer, 0);
    const name = textAt(given) ?? `/tmp/etilqs_${crypto.getRandomValues(new Uint32Array(2)).join('')}`;
    const creation = (flags & OPEN.create ? O_CREAT : 0) | (flags & OPEN.exclusive ? O_EXCL : 0);
    const fd = fs.openSync(name, (flags & OPEN.readWrite ? O_RDWR : O_RDONLY) | creation, 0o644);
    files.set(pointer, { fd, name, locks: new Locks(system, fs.fstatSync(fd).ino) });
    if (flags & OPEN.deleteOnClose) fs.unlinkSync(name);
    setInts(pointer, methodsOfFiles);
    if (outFlags) setInts(outFlags, flags);
  }

  /** Through links, so that the journal lies beside the real file. */
  function fullPath(_vfs: number, given: number, size: number, out: number): void {
    const name = textAt(given) ?? '';
    const whole = fs.existsSync(name)
      ? fs.realpathSync(name)
      : path.join(fs.realpathSync(path.dirname(name)), path.basename(name));
    bytesAt(out, size).set(encode(`${whole}\0`));
  }

  const methods = {
    open: method('iiii', open, CANNOT_OPEN),
    delete: method('ii', (_, name: number) => fs.rmSync(textAt(name) ?? '', { force: true })),
    exists: method('iii', (_, name: number, _flags: number, out: number) => {
      setInts(out, Number(Boolean(fs.statSync(textAt(name) ?? '', { throwIfNoEntry: false })?.size)));
    }),
    fullPath: method('iii', fullPath, CANNOT_OPEN),
    ...{ openLibrary: 0, libraryError: 0, librarySymbol: 0, closeLibrary: 0 },
    randomness: method(
      'ii',
      (_, size: number, out: number) =>
        crypto.getRandomValues(bytesAt(out, size) as Uint8Array<ArrayBuffer>).length,
    ),
    sleep: method('i', (_, microseconds: number) => (sleep(microseconds / 1000), microseconds)),
    ...{ timeInDays: 0, lastError: 0 },
    time: method('i', (_, out: number) => heap().setBigInt64(out, UNIX_EPOCH + BigInt(Date.now()), true)),
  };
  const head = { version: 2, fileBytes: 4, MAX_PATH_BYTES, next: 0, name: place('node'), data: 0 };
  sqlite.vfs_register(structure(...Object.values(head), ...Object.values(methods)), 1);
}
