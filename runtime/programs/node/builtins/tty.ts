import { Readable, Writable } from 'readable-stream';
import { named } from '../errors.ts';
import type { OutputStream, Program } from '../program.ts';
import { cursor } from './cursor.ts';

type Env = Record<string, string | undefined>;

const FORCED_DEPTHS: Record<string, number> = { '': 4, true: 4, 1: 4, 2: 8, 3: 24 };

/** Bits of colour. The sandbox's terminal has 256 colours. */
function colorDepth({ job, process }: Program, env: Env = process.env): number {
  if (env.FORCE_COLOR !== undefined) return FORCED_DEPTHS[env.FORCE_COLOR] ?? 1;
  return job.terminal && !env.NO_COLOR && !env.NODE_DISABLE_COLORS && env.TERM !== 'dumb' ? 8 : 1;
}

export const wantsColor = (program: Program): boolean => colorDepth(program) > 1;

/** What a stream to a terminal can do beyond writing. */
export function terminalMethods(program: Program): object {
  const moves = Object.entries(cursor).map(([name, move]) => [
    name,
    function (this: OutputStream, ...args: unknown[]) {
      return Reflect.apply(move, null, [this, ...args]);
    },
  ]);
  return {
    ...Object.fromEntries(moves),
    getWindowSize: () => [program.job.terminal?.cols, program.job.terminal?.rows],
    getColorDepth: (env?: Env) => colorDepth(program, env),
    hasColors: (count?: number | Env, env?: Env) =>
      typeof count === 'number' ? count <= 2 ** colorDepth(program, env) : colorDepth(program, count) >= 4,
  };
}

export function createTty(program: Program): object {
  const fs = (): typeof import('node:fs') => program.builtin('fs');

  class WriteStream extends Writable {
    isTTY = true;
    columns = program.job.terminal?.cols;
    rows = program.job.terminal?.rows;

    constructor(fd: number) {
      super({ write: (bytes, _encoding, done) => (fs().writeSync(fd, bytes), done()) });
    }
  }
  Object.assign(WriteStream.prototype, terminalMethods(program));

  class ReadStream extends Readable {
    isTTY = true;
    isRaw = false;

    constructor(fd: number) {
      super();
      this.wrap(fd === 0 ? Reflect.get(program.process, 'stdin') : fs().createReadStream('', { fd }));
    }

    setRawMode(isRaw: boolean): this {
      return Object.assign(this, { isRaw });
    }
  }

  return {
    ...named({ ReadStream, WriteStream }),
    isatty: (fd: number) => (fd === 1 || fd === 2) && !!program.job.terminal,
  };
}
