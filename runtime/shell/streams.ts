import { LIMITS, type TerminalSize } from '../contract.ts';
import { Failure, Killed, SIGNALS, systemError, throwIfKilled } from './errors.ts';
import { orMissing } from './files.ts';
import type { Input, ShellFs } from './host.ts';
import { folderOf, resolvePath } from './paths.ts';
import { Pipe } from './pipe.ts';
import { concat } from './text.ts';

export interface Output {
  /** Writes keep their order even when they are not awaited. */
  write(bytes: Uint8Array): Promise<void>;
  readonly terminal?: TerminalSize;
}

/** Open files by number: 0 is stdin, 1 stdout, 2 stderr. */
export type Descriptors = ReadonlyMap<number, { input?: Input; output?: Output; from?: 'file' | 'pipe' }>;

/** What it takes to open a file by the name that a user typed. */
export interface Place {
  readonly fs: ShellFs;
  readonly cwd: string;
  readonly descriptors: Descriptors;
}

const DISCARD: Output = { async write() {} };

const CLOSED: Output = {
  async write() {
    throw systemError('EBADF');
  },
};

export function inputAt(descriptors: Descriptors, number: number): Input {
  return descriptors.get(number)?.input ?? Pipe.of();
}

export function outputAt(descriptors: Descriptors, number: number): Output {
  return descriptors.get(number)?.output ?? CLOSED;
}

export function pipeOutput(pipe: Pipe): Output {
  return {
    async write(bytes) {
      if (pipe.abandoned) throw new Killed(SIGNALS.PIPE);
      pipe.write(bytes);
      await pipe.drained();
    },
  };
}

/** Gathers bytes in memory, up to the size of the largest file. */
export class Collector implements Output {
  #chunks: Uint8Array[] = [];
  #size = 0;

  async write(bytes: Uint8Array): Promise<void> {
    this.#size += bytes.length;
    if (this.#size > LIMITS.fileBytes)
      throw new Failure(`more than ${LIMITS.fileBytes / 2 ** 20} MB of data`);
    this.#chunks.push(bytes);
  }

  bytes(): Uint8Array {
    return concat(this.#chunks);
  }
}

export async function readChunk(input: Input, signal: AbortSignal): Promise<Uint8Array | undefined> {
  const chunk = await input.read(signal);
  throwIfKilled(signal);
  return chunk;
}

export async function readAll(input: Input, signal: AbortSignal): Promise<Uint8Array> {
  const collector = new Collector();
  for (let chunk; (chunk = await readChunk(input, signal));) await collector.write(chunk);
  return collector.bytes();
}

/** Reads through the first `end` byte, or through the last one that has arrived. Undefined at the end of input. */
export async function readThrough(
  input: Input,
  signal: AbortSignal,
  end: number,
  which: 'first' | 'last',
): Promise<Uint8Array | undefined> {
  const collector = new Collector();
  for (let chunk; (chunk = await readChunk(input, signal));) {
    const cut = (which === 'first' ? chunk.indexOf(end) : chunk.lastIndexOf(end)) + 1;
    await collector.write(cut ? chunk.subarray(0, cut) : chunk);
    if (!cut) continue;
    input.unread(chunk.subarray(cut));
    break;
  }
  const bytes = collector.bytes();
  return bytes.length > 0 ? bytes : undefined;
}

function descriptorNamed(path: string): number | undefined {
  const standard = ['/dev/stdin', '/dev/stdout', '/dev/stderr'].indexOf(path);
  if (standard >= 0) return standard;
  if (path === '/dev/tty') return 2;
  return /^\/dev\/fd\/\d+$/.test(path) ? Number(path.slice('/dev/fd/'.length)) : undefined;
}

const ENDLESS: Record<string, (bytes: Uint8Array<ArrayBuffer>) => Uint8Array> = {
  '/dev/zero': (bytes) => bytes,
  '/dev/random': (bytes) => crypto.getRandomValues(bytes),
  '/dev/urandom': (bytes) => crypto.getRandomValues(bytes),
};

export function isDevice(path: string): boolean {
  return path === '/dev/null' || path in ENDLESS || descriptorNamed(path) !== undefined;
}

export async function openInput({ fs, cwd, descriptors }: Place, name: string): Promise<Input> {
  if (name === '') throw systemError('ENOENT');
  const path = resolvePath(cwd, name);
  const number = descriptorNamed(path);
  const fill = ENDLESS[path];
  if (number !== undefined) return inputAt(descriptors, number);
  if (fill) return { kind: 'interactive', read: async () => fill(new Uint8Array(65536)), unread() {} };
  return Pipe.of(path === '/dev/null' ? undefined : await fs.readFileBuffer(path));
}

export async function openOutput(place: Place, name: string, mode: 'replace' | 'append'): Promise<Output> {
  const { fs } = place;
  const path = resolvePath(place.cwd, name);
  const number = descriptorNamed(path);
  if (number !== undefined) return outputAt(place.descriptors, number);
  if (isDevice(path)) return DISCARD;
  if (name === '') throw systemError('ENOENT');
  if (name.endsWith('/') || (await orMissing(fs.stat(path)))?.isDirectory) throw systemError('EISDIR');
  // Some file systems would make the missing folders.
  if (!(await fs.stat(folderOf(path))).isDirectory) throw systemError('ENOTDIR');
  await (mode === 'append' ? fs.appendFile(path, new Uint8Array()) : fs.writeFile(path, new Uint8Array()));
  return fileOutput(fs, path);
}

/** Whatever arrives while one write is under way goes out together in the next. */
function fileOutput(fs: ShellFs, path: string): Output {
  const queued: Uint8Array[] = [];
  let writing: Promise<void> | undefined;
  async function flush(): Promise<void> {
    try {
      while (queued.length > 0) await fs.appendFile(path, concat(queued.splice(0)));
    } finally {
      writing = undefined;
    }
  }
  return {
    async write(bytes) {
      queued.push(bytes);
      await (writing ??= flush());
    },
  };
}
