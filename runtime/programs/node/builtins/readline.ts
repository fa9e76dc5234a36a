import { StringDecoder } from 'string_decoder';
import { abortError, codedError, lacking, named } from '../errors.ts';
import type { Callback, OutputStream } from '../program.ts';
import { cursor } from './cursor.ts';
import { EventEmitter, events } from './events.ts';

interface Options {
  input: NodeJS.ReadableStream;
  output?: OutputStream;
  prompt?: string;
  signal?: AbortSignal;
}

/** Reads lines. Editing them is left to the terminal, which hands over whole lines. */
class Interface extends EventEmitter {
  input: Options['input'];
  output: Options['output'];
  terminal = false;
  line = '';
  closed = false;
  paused = false;
  #prompt: string;
  #answer?: (line: string) => void;

  constructor(given: Options | Options['input'], output?: OutputStream) {
    super();
    const options = 'input' in given ? given : { input: given, output };
    const { input } = options;
    this.input = input;
    this.output = options.output;
    this.#prompt = options.prompt ?? '> ';

    const decoder = new StringDecoder('utf8');
    let afterReturn = false;
    const onData = (chunk: string | Buffer): void => {
      const text = typeof chunk === 'string' ? chunk : decoder.write(chunk);
      this.write(afterReturn ? text.replace(/^\n/, '') : text);
      afterReturn = text.endsWith('\r');
    };
    const onEnd = (): void => {
      if (this.line) this.emit('line', this.line);
      this.close();
    };
    const onError = (error: Error): unknown => this.emit('error', error);
    input.on('data', onData).on('end', onEnd).on('error', onError).resume();
    this.once('close', () => input.off('data', onData).off('end', onEnd).off('error', onError));
    options.signal?.addEventListener('abort', () => this.close());
  }

  write(text: string): void {
    const lines = text.split(/\r\n|\n|\r/);
    lines[0] = this.line + lines[0];
    this.line = lines.pop() ?? '';
    for (const line of lines) {
      const answer = this.#answer;
      this.#answer = undefined;
      if (answer) answer(line);
      else this.emit('line', line);
    }
  }

  question(query: string, ...rest: unknown[]): unknown {
    if (this.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    const { signal } = Object(rest[0]) as { signal?: AbortSignal };
    const answer = (this.#answer = rest.at(-1) as Callback);
    signal?.addEventListener('abort', () => this.#answer === answer && (this.#answer = undefined));
    this.resume();
    return void this.output?.write(query);
  }

  prompt(): void {
    this.resume();
    this.output?.write(this.#prompt);
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  pause(): this {
    return this.#setPaused(true, 'pause');
  }

  resume(): this {
    return this.#setPaused(false, 'resume');
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    this.closed = true;
    this.emit('close');
  }

  [Symbol.asyncIterator](): AsyncIterator<unknown> {
    const lines = events.on(this, 'line', { close: ['close'] } as object);
    const next = (): Promise<IteratorResult<unknown>> =>
      lines.next().then((result) => ({ ...result, value: result.value?.[0] }));
    return { ...lines, next };
  }

  #setPaused(paused: boolean, action: 'pause' | 'resume'): this {
    if (this.paused === paused) return this;
    this.paused = paused;
    this.input[action]();
    this.emit(action);
    return this;
  }
}

class PromisedInterface extends Interface {
  override question(query: string, options: { signal?: AbortSignal } = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (options.signal?.aborted) throw abortError(options.signal);
      options.signal?.addEventListener('abort', () => reject(abortError(options.signal)));
      super.question(query, options, resolve);
    });
  }
}

function moduleOf(Class: typeof Interface): object {
  const createInterface = (...args: ConstructorParameters<typeof Interface>): Interface => new Class(...args);
  return { ...named({ Interface: Class }), createInterface };
}

export const readline = {
  ...moduleOf(Interface),
  ...cursor,
  ...lacking('readline', 'emitKeypressEvents'),
  promises: { ...moduleOf(PromisedInterface), ...lacking('readline/promises', 'Readline') },
};
