import { Readable, Writable } from 'readable-stream';
import { encode } from '../../../kernel/bytes.ts';
import { Buffer } from '../builtins/buffer.ts';
import { terminalMethods } from '../builtins/tty.ts';
import type { OutputStream, Program } from '../program.ts';

/** Writes reach the kernel before `write` returns, as they do for files and terminals in Node. */
export function outputStream(program: Program, name: 'stdout' | 'stderr'): OutputStream {
  const stream: Writable = new Writable({
    decodeStrings: false,
    write(chunk: string | Uint8Array, encoding: BufferEncoding, done: () => void) {
      program.checkAlive();
      if (typeof chunk !== 'string') program.kernel.output(name, chunk);
      else program.kernel.output(name, encoding === 'utf8' ? encode(chunk) : Buffer.from(chunk, encoding));
      done();
    },
    // Ending it, as a pipeline does, leaves it open for what the program prints next.
    destroy(error: Error | null, done: (error: Error | null) => void) {
      done(error);
      program.loop.nextTick(() => Reflect.get(stream, '_undestroy').call(stream));
    },
  });
  const size = program.job.terminal;
  const terminal = size && {
    isTTY: true,
    columns: size.cols,
    rows: size.rows,
    ...terminalMethods(program),
  };
  return Object.assign(
    stream,
    { fd: name === 'stdout' ? 1 : 2, _isStdio: true },
    terminal,
  ) as unknown as OutputStream;
}

export function inputStream({ stdin, loop }: Program): Readable {
  let waiting = false;
  let refed = true;
  let release: (() => void) | undefined;
  /** A read that is under way keeps the process alive, unless the program has paused the stream. */
  const update = (paused = stream.isPaused() && stream.listenerCount('readable') === 0): void => {
    release?.();
    release = waiting && refed && !paused && !stream.destroyed ? loop.hold() : undefined;
  };
  const stream: Readable = new Readable({
    read() {
      waiting = true;
      update();
      void stdin.read().then((bytes) =>
        loop.defer(() => {
          waiting = false;
          update();
          stream.push(bytes.length > 0 ? Buffer.from(bytes) : null);
        }),
      );
    },
  });
  for (const event of ['pause', 'resume', 'close']) stream.on(event, () => update());
  const setRefed = (value: boolean): Readable => {
    refed = value;
    update();
    return stream;
  };
  return Object.assign(stream, { fd: 0, ref: () => setRefed(true), unref: () => setRefed(false) });
}
