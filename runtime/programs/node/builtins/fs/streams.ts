import { Readable, Writable } from 'readable-stream';
import { named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { Buffer } from '../buffer.ts';
import { optionsOf } from './operations.ts';

type Done = (error?: Error | null) => void;
type Fs = typeof import('node:fs');

interface StreamOptions {
  fd?: number | { fd: number };
  flags?: string;
  mode?: number;
  encoding?: BufferEncoding;
  start?: number;
  end?: number;
  autoClose?: boolean;
}

interface FileStream {
  path?: string;
  fd: number;
  flags: string;
  mode?: number;
  pos?: number;
  pending: boolean;
  autoClose: boolean;
}

/** Written as functions, not classes, because graceful-fs and its like call them on objects of their own. */
export function createStreams(program: Program, fs: Fs): object {
  function setUp(stream: object, path: string, options: StreamOptions, flags: string): void {
    const fd = typeof options.fd === 'object' ? options.fd?.fd : options.fd;
    const { mode, start: pos, autoClose = true } = options;
    Object.assign(stream, {
      path,
      fd,
      flags: options.flags ?? flags,
      mode,
      pos,
      autoClose,
      pending: fd == null,
    });
  }

  const shared = {
    _construct(this: FileStream & Readable, done: Done) {
      if (!this.pending) return done();
      fs.open(this.path as string, this.flags, this.mode, (error, fd) => {
        if (error) return done(error);
        Object.assign(this, { fd, pending: false });
        done();
        this.emit('open', fd);
        this.emit('ready');
      });
    },
    _destroy(this: FileStream, error: Error | null, done: Done) {
      if (this.pending || this.fd <= 2) done(error);
      else fs.close(this.fd, () => done(error));
    },
  };

  function ReadStream(this: Readable, path: string, given?: unknown): void {
    const options = optionsOf<StreamOptions>(given);
    setUp(this, path, options, 'r');
    Object.assign(this, { bytesRead: 0, start: options.start, end: options.end ?? Infinity });
    Reflect.apply(Readable, this, [
      { highWaterMark: 64 * 1024, ...options, autoDestroy: options.autoClose ?? true },
    ]);
  }
  Object.assign(Object.setPrototypeOf(ReadStream.prototype, Readable.prototype), shared, {
    _read(this: FileStream & Readable & { bytesRead: number; end: number }, size: number) {
      const deliver = (bytes: Uint8Array): void => {
        this.bytesRead += bytes.length;
        if (this.pos !== undefined) this.pos += bytes.length;
        this.push(bytes.length > 0 ? Buffer.from(bytes) : null);
      };
      if (this.fd === 0 || this.path === '/dev/stdin')
        return void program.loop.wait(program.stdin.read()).then(deliver);
      const buffer = Buffer.alloc(Math.max(0, Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead))));
      fs.read(this.fd, buffer, 0, buffer.length, this.pos ?? null, (error, count) =>
        error ? this.destroy(error) : deliver(buffer.subarray(0, count)),
      );
    },
    close(this: Readable, done?: () => void) {
      if (done) this.once('close', done);
      this.destroy();
    },
  });

  function WriteStream(this: Writable, path: string, given?: unknown): void {
    const options = optionsOf<StreamOptions>(given);
    setUp(this, path, options, 'w');
    Object.assign(this, { bytesWritten: 0 });
    Reflect.apply(Writable, this, [
      { ...options, defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true },
    ]);
  }
  Object.assign(Object.setPrototypeOf(WriteStream.prototype, Writable.prototype), shared, {
    _writev(this: FileStream & { bytesWritten: number }, chunks: { chunk: Buffer }[], done: Done) {
      const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
      fs.write(this.fd, bytes, 0, bytes.length, this.pos, (error) => {
        this.bytesWritten += error ? 0 : bytes.length;
        if (this.pos !== undefined) this.pos += bytes.length;
        done(error);
      });
    },
    close(this: Writable, done?: () => void) {
      if (done) this.once('close', done);
      this.end();
    },
  });

  return {
    ...named({ ReadStream, WriteStream }),
    FileReadStream: ReadStream,
    FileWriteStream: WriteStream,
    createReadStream: (...args: unknown[]) => Reflect.construct(ReadStream, args),
    createWriteStream: (...args: unknown[]) => Reflect.construct(WriteStream, args),
  };
}
