import { StringDecoder } from 'string_decoder';
import { abortError, codedError, named } from '../../errors.ts';
import type { Callback, OutputStream } from '../../program.ts';
import { cursor } from '../cursor.ts';
import { EventEmitter, events } from '../events.ts';
import { getStringWidth } from '../inspect.ts';
import { emitKeypressEvents, type Key } from './keypress.ts';
import { chordOf, edited } from './line-editing.ts';

interface Options {
  input: NodeJS.ReadableStream & { isTTY?: boolean; setRawMode?(raw: boolean): void };
  output?: OutputStream;
  prompt?: string;
  terminal?: boolean;
  history?: string[];
  historySize?: number;
  signal?: AbortSignal;
}

/** Reads lines. With `terminal`, it takes keys one by one, and echoes and edits the line itself. */
class Interface extends EventEmitter {
  input: Options['input'];
  output: Options['output'];
  terminal: boolean;
  line = '';
  cursor = 0;
  history: string[];
  historySize: number;
  closed = false;
  paused = false;
  #prompt: string;
  #question?: { query: string; answer: Callback };
  #afterReturn = false;
  #historyIndex = -1;
  /** How far below the prompt's first row the cursor was left. */
  #row = 0;

  constructor(
    given: Options | Options['input'],
    output?: OutputStream,
    _completer?: unknown,
    terminal?: boolean,
  ) {
    super();
    const options = 'input' in given ? given : { input: given, output, terminal };
    const { input } = options;
    this.input = input;
    this.output = options.output;
    // The sandbox's terminal edits lines itself unless it is put in raw mode.
    this.terminal = options.terminal ?? Boolean(options.output?.isTTY && input.setRawMode);
    this.history = options.history ?? [];
    this.historySize = options.historySize ?? 30;
    this.#prompt = options.prompt ?? '> ';

    const decoder = new StringDecoder('utf8');
    const listeners: Record<string, (...args: never[]) => void> = {
      error: (error: Error) => this.emit('error', error),
      end: () => {
        if (this.line) this.emit('line', this.line);
        this.close();
      },
    };
    if (this.terminal) {
      listeners.keypress = (text: string | undefined, key?: Key) => this.#press(text, key);
      emitKeypressEvents(input);
      input.setRawMode?.(true);
    } else
      listeners.data = (chunk: string | Buffer) =>
        this.#take(typeof chunk === 'string' ? chunk : decoder.write(chunk));
    for (const [event, listener] of Object.entries(listeners)) {
      input.on(event, listener as Callback);
      this.once('close', () => input.off(event, listener as Callback));
    }
    input.resume();
    options.signal?.addEventListener('abort', () => this.close());
  }

  write(text: string | null, key?: Key): void {
    this.resume();
    if (!this.terminal) return this.#take(text ?? '');
    if (key) return this.#press(text, key);
    for (const part of text?.split(/(\r\n?|\n)/) ?? [])
      this.#press(part, /^[\r\n]/.test(part) ? { name: 'enter' } : {});
  }

  question(query: string, ...rest: unknown[]): unknown {
    if (this.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
    const { signal } = Object(rest[0]) as { signal?: AbortSignal };
    const question = (this.#question = { query, answer: rest.at(-1) as Callback });
    signal?.addEventListener('abort', () => this.#question === question && (this.#question = undefined));
    return this.prompt();
  }

  prompt(keepCursor = false): void {
    this.resume();
    if (!this.terminal) return void this.output?.write(this.getPrompt());
    if (!keepCursor) this.cursor = 0;
    this._refreshLine();
  }

  getCursorPos(): { cols: number; rows: number } {
    return this.#positionAfter(this.line.slice(0, this.cursor));
  }

  clearLine(): void {
    this._writeToOutput('\r\n');
    this.line = '';
    this.cursor = this.#row = 0;
  }

  /** Programs replace this to hide a password. */
  _writeToOutput(text: string): void {
    this.output?.write(text);
  }

  _refreshLine(): void {
    const [end, wanted] = [this.#positionAfter(this.line), this.getCursorPos()];
    cursor.moveCursor(this.output, 0, -this.#row);
    cursor.cursorTo(this.output, 0);
    cursor.clearScreenDown(this.output);
    this._writeToOutput(this.getPrompt() + this.line + (end.cols === 0 && end.rows > 0 ? ' ' : ''));
    cursor.cursorTo(this.output, wanted.cols);
    cursor.moveCursor(this.output, 0, wanted.rows - end.rows);
    this.#row = wanted.rows;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#question?.query ?? this.#prompt;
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
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit('close');
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.asyncIterator](): AsyncIterator<unknown> {
    const lines = events.on(this, 'line', { close: ['close'] } as object);
    const next = (): Promise<IteratorResult<unknown>> =>
      lines.next().then((result) => ({ ...result, value: result.value?.[0] }));
    return { ...lines, next };
  }

  #take(text: string): void {
    const lines = (this.#afterReturn ? text.replace(/^\n/, '') : text).split(/\r\n|\n|\r/);
    this.#afterReturn = text.endsWith('\r');
    lines[0] = this.line + lines[0];
    this.line = lines.pop() ?? '';
    for (const line of lines) this.#deliver(line);
  }

  #deliver(line: string): void {
    const question = this.#question;
    this.#question = undefined;
    if (question) question.answer(line);
    else this.emit('line', line);
  }

  #press(text: string | null | undefined, key: Key = {}): void {
    const chord = chordOf(key);
    const endsReturn = this.#afterReturn && chord === 'enter';
    this.#afterReturn = chord === 'return';
    if (endsReturn) return;
    if (chord === 'C-c') return void (this.emit('SIGINT') || this.close());
    if (chord === 'C-d' && this.line === '') return this.close();
    if (chord === 'return' || chord === 'enter') return this.#submit();
    if (chord === 'up' || chord === 'down')
      return this.#recall(this.#historyIndex + (chord === 'up' ? 1 : -1));
    const { line, cursor: before } = this;
    Object.assign(this, edited(this, text, key));
    if (text && before === line.length && this.line === line + text) this._writeToOutput(text);
    else if (this.line !== line || this.cursor !== before) this._refreshLine();
  }

  #submit(): void {
    const { line, history } = this;
    this.#historyIndex = -1;
    if (line.trim() && this.historySize > 0) {
      if (history[0] !== line) history.unshift(line);
      history.splice(this.historySize);
      this.emit('history', history);
    }
    this.clearLine();
    this.#deliver(line);
  }

  #recall(index: number): void {
    if (index < -1 || index >= this.history.length) return;
    this.#historyIndex = index;
    this.line = this.history[index] ?? '';
    this.cursor = this.line.length;
    this._refreshLine();
  }

  #positionAfter(typed: string): { cols: number; rows: number } {
    const columns = this.output?.columns ?? Infinity;
    const widths = (this.getPrompt() + typed).split('\n').map((row) => getStringWidth(row));
    const last = widths.pop() ?? 0;
    const above = widths.reduce((rows, width) => rows + (Math.ceil(width / columns) || 1), 0);
    return { cols: last % columns, rows: above + Math.floor(last / columns) };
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

/** Gathers cursor movements until `commit`. */
function Readline(stream: OutputStream, { autoCommit = false } = {}): object {
  let pending = '';
  const target = autoCommit
    ? stream
    : { write: (codes: string | Uint8Array) => Boolean((pending += String(codes))) };
  const moves = Object.entries(cursor).map(([name, move]) => [
    name,
    (...args: unknown[]) => (Reflect.apply(move, null, [target, ...args]), batch),
  ]);
  const batch: object = {
    ...Object.fromEntries(moves),
    rollback: () => ((pending = ''), batch),
    async commit() {
      stream.write(pending);
      pending = '';
    },
  };
  return batch;
}

export const readline = {
  ...moduleOf(Interface),
  ...cursor,
  emitKeypressEvents,
  promises: { ...moduleOf(PromisedInterface), ...named({ Readline }) },
};
