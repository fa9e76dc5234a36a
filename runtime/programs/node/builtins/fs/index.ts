import { abortError, lacking, named, requireFunction } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { Buffer, bytesOf } from '../buffer.ts';
import { events } from '../events.ts';
import type { Extras } from '../extras/index.ts';
import { path } from '../path.ts';
import { PROMISIFIED } from '../util.ts';
import { Descriptors } from './descriptors.ts';
import { createOperations, optionsOf, pathOf } from './operations.ts';
import { createStreams } from './streams.ts';
import { constants, Dirent, Stats } from './values.ts';
import { createWatching } from './watch.ts';

type Fs = typeof import('node:fs');
type Promised = (...args: unknown[]) => Promise<unknown>;

/** The calls that take a descriptor, and their names on a FileHandle. */
const ON_HANDLE: Record<string, string> = {
  ...{
    fstat: 'stat',
    ftruncate: 'truncate',
    fchmod: 'chmod',
    fchown: 'chown',
    futimes: 'utimes',
    fsync: 'sync',
  },
  ...{
    fdatasync: 'datasync',
    read: 'read',
    readv: 'readv',
    write: 'write',
    writev: 'writev',
    close: 'close',
  },
};

export function createFs(program: Program): object {
  const { loop, kernel } = program;
  const operations = createOperations(program, new Descriptors(program)) as Record<string, Callback>;
  const watching = createWatching(program);
  const { watch } = watching;
  operations.opendir = (target, options) =>
    openFolder(
      pathOf(target),
      operations.readdir?.(target, { ...Object(options), withFileTypes: true }) as Dirent[],
    );

  operations.glob = (patterns, given) => {
    const options = Object(given) as { cwd?: unknown };
    const cwd = path.resolve(program.cwd, pathOf(options.cwd ?? '.'));
    return program
      .builtin<Extras>('internal/extras')
      .glob(program.builtin('fs'), patterns as string, cwd, Object(given));
  };

  /** The work is done at once, and reported as finished I/O. A wrong argument still throws at once. */
  function later(name: string, args: unknown[], done: (error: unknown, result?: unknown) => void): void {
    const { signal } = Object(args.at(-1)) as { signal?: AbortSignal };
    if (signal?.aborted) return loop.defer(() => done(abortError(signal)));
    if (name === 'readFile' && (args[0] === 0 || args[0] === '/dev/stdin')) {
      const { encoding } = optionsOf<{ encoding?: BufferEncoding }>(args[1]);
      const all = loop.wait(program.stdin.readAll()).then(Buffer.concat);
      return void all.then((bytes) => done(null, encoding ? bytes.toString(encoding) : bytes));
    }
    if (name === 'read' && args[0] === 0)
      return void loop.wait(program.stdin.arrived()).then(() => done(null, operations.read?.(...args)));
    try {
      const result = operations[name]?.(...args);
      loop.defer(() => done(null, result));
    } catch (error) {
      if (error instanceof TypeError) throw error;
      loop.defer(() => done(error));
    }
  }

  const promised = (name: string): Promised => {
    return (...args) =>
      new Promise((resolve, reject) =>
        later(name, args, (error, result) => (error ? reject(error) : resolve(result))),
      );
  };

  function withCallback(name: string): Callback {
    return (...args) => {
      while (args.length > 0 && args.at(-1) === undefined) args.pop();
      const callback = name === 'close' && args.length < 2 ? () => {} : args.pop();
      requireFunction('cb', callback);
      if (name === 'read') args = readArguments(args);
      const extra = /^(read|readv|write|writev)$/.test(name) ? [args[1]] : [];
      later(name, args, (error, result) =>
        error || result === undefined ? callback(error) : callback(null, result, ...extra),
      );
    };
  }

  function openFolder(folder: string, entries: Dirent[]): object {
    const readSync = (): Dirent | null => entries.shift() ?? null;
    const either = (step: () => unknown) => (callback?: Callback) =>
      callback ? loop.defer(() => callback(null, step())) : Promise.resolve(step());
    const closeSync = (): void => void entries.splice(0);
    return {
      ...{ path: folder, readSync, closeSync, read: either(readSync), close: either(closeSync) },
      async *[Symbol.asyncIterator]() {
        for (let entry = readSync(); entry; entry = readSync()) yield entry;
      },
    };
  }

  function existsSync(target: unknown): boolean {
    try {
      return (
        pathOf(target) !== '' && kernel.files.find(path.resolve(program.cwd, pathOf(target))) !== undefined
      );
    } catch {
      return false;
    }
  }

  async function read(...given: unknown[]): Promise<object> {
    const args = readArguments(given);
    return { bytesRead: await promised('read')(...args), buffer: args[1] };
  }
  const write = async (...args: unknown[]): Promise<object> => ({
    bytesWritten: await promised('write')(...args),
    buffer: args[1],
  });

  /** Unlike the other forms, this one also takes a stream or any iterable. */
  const writeFile = (name: string): Promised => {
    return async (target, data, options) => {
      if (
        typeof data !== 'object' ||
        !data ||
        ArrayBuffer.isView(data) ||
        !(Symbol.asyncIterator in data || Symbol.iterator in data)
      ) {
        return promised(name)(target, data, options);
      }
      const parts: Buffer[] = [];
      for await (const chunk of data as AsyncIterable<unknown>)
        parts.push(bytesOf(chunk, optionsOf(options).encoding));
      return promised(name)(target, Buffer.concat(parts), options);
    };
  };

  class FileHandle {
    fd: number;

    constructor(fd: number) {
      this.fd = fd;
      const calls: Record<string, Callback> = {
        ...Object.fromEntries(Object.entries(ON_HANDLE).map(([name, method]) => [method, promised(name)])),
        ...{
          read,
          write,
          readFile: promised('readFile'),
          writeFile: writeFile('writeFile'),
          appendFile: writeFile('appendFile'),
        },
        close: async () => void (this.fd >= 0 && (await promised('close')([this.fd, (this.fd = -1)][0]))),
        createReadStream: (_, options) =>
          fs.createReadStream('', { ...Object(options), fd: this.fd }).on('close', () => (this.fd = -1)),
        createWriteStream: (_, options) =>
          fs.createWriteStream('', { ...Object(options), fd: this.fd }).on('close', () => (this.fd = -1)),
        readLines: (_, options) =>
          program
            .builtin<typeof import('node:readline')>('readline')
            .createInterface(calls.createReadStream?.(fd, options) as never),
      };
      for (const [name, call] of Object.entries(calls)) {
        Object.defineProperty(this, name, {
          value: (...args: unknown[]) => call(this.fd, ...args),
          writable: true,
          configurable: true,
        });
      }
    }
  }
  named({ FileHandle });

  const names = Object.keys(operations);
  const promises = {
    ...Object.fromEntries(names.filter((name) => !(name in ON_HANDLE)).map((name) => [name, promised(name)])),
    ...lacking('fs.promises', 'statfs lchmod mkdtempDisposable'),
    constants,
    writeFile: writeFile('writeFile'),
    appendFile: writeFile('appendFile'),
    open: async (...args: unknown[]) => new FileHandle((await promised('open')(...args)) as number),
    async *glob(...args: unknown[]) {
      yield* (await promised('glob')(...args)) as unknown[];
    },
    async *watch(target: unknown, options?: { signal?: AbortSignal }) {
      const watcher = watch(target, options);
      try {
        for await (const [eventType, filename] of events.on(watcher, 'change', options))
          yield { eventType, filename };
      } finally {
        watcher.close();
      }
    },
  };

  const exists = (target: unknown, callback: Callback): void =>
    loop.defer(() => callback(existsSync(target)));
  const { F_OK, R_OK, W_OK, X_OK } = constants;
  const fs = {
    ...Object.fromEntries(
      names.flatMap((name) => [
        [name, withCallback(name)],
        [`${name}Sync`, operations[name]],
      ]),
    ),
    ...lacking('fs', 'mkdtempDisposableSync Utf8Stream statfs statfsSync openAsBlob Dir lchmod lchmodSync'),
    ...{ constants, F_OK, R_OK, W_OK, X_OK, Stats, Dirent, promises, existsSync },
    exists: Object.assign(exists, { [PROMISIFIED]: async (target: unknown) => existsSync(target) }),
    ...watching,
  } as unknown as Fs;
  Object.assign(fs.read, { [PROMISIFIED]: read });
  Object.assign(fs.write, { [PROMISIFIED]: write });
  for (const realpath of [fs.realpath, fs.realpathSync]) Object.assign(realpath, { native: realpath });
  return Object.assign(fs, createStreams(program, fs));
}

/** `read` may leave out its buffer, or name it among its options. */
function readArguments([fd, second, ...rest]: unknown[]): unknown[] {
  if (ArrayBuffer.isView(second)) return [fd, second, ...rest];
  return [fd, (second as { buffer?: unknown } | undefined)?.buffer ?? Buffer.alloc(16_384), second ?? {}];
}
