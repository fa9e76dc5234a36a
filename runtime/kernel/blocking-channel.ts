import { concat } from '../../common/bytes.ts';
import { packMessage, unpackMessage } from '../../common/packed-message.ts';
import { fromErrorData, toErrorData, type ErrorData, type Handler } from '../../common/rpc.ts';

/**
 * Calls that block their worker until the supervisor has answered, as a system call does. They go through shared
 * memory, so they exist only where the page is isolated.
 */
export interface SharedMemory {
  /** One worker's: a header, then room for one piece of a call or an answer. */
  channel: SharedArrayBuffer;
  /** Everyone's: see SIGNAL. */
  signals: Int32Array;
}

export const SIGNAL = {
  /** Grows with each call. The supervisor sleeps on it. */
  bell: 0,
  /** 1 while the supervisor listens to the bell. At other times it has to be woken by a message. */
  listening: 1,
  /** Grows with each change to the files. What a worker has looked up is good until then. */
  filesVersion: 2,
  /** The same for installed packages alone, which change far less often. */
  packagesVersion: 3,
} as const;

const [STATE, LENGTH] = [0, 1];
const HEADER_BYTES = 8;
const PIECE_BYTES = 512 * 1024;

/** What the channel holds. A worker sets the first three, and the supervisor the rest. */
const [PIECE_OF_CALL, CALL, WANTS_MORE] = [1, 2, 3];
const [TAKEN, VALUE, BYTES, ERROR] = [4, 5, 6, 7];

/** A program tends to make many calls in a row, and a sleep on the bell is far cheaper than a message for each. */
const LINGER_MS = 0.15;
/** Then the supervisor's other messages get their turn. */
const MAX_BURST_MS = 2;

// Taken now: a program shares these globals and may replace them.
const { add, load, notify, store, wait } = Atomics;

/** The worker's end. `wake` posts a message that makes the supervisor call `BlockingServer.serve`. */
export function blockingCaller({ channel, signals }: SharedMemory, wake: () => void): Handler {
  const header = new Int32Array(channel, 0, 2);
  const body = new Uint8Array(channel, HEADER_BYTES);

  function exchange(state: number, piece?: Uint8Array): number {
    if (piece) body.set(piece);
    header[LENGTH] = piece?.length ?? 0;
    store(header, STATE, state);
    add(signals, SIGNAL.bell, 1);
    if (load(signals, SIGNAL.listening)) notify(signals, SIGNAL.bell);
    else wake();
    while (load(header, STATE) === state) wait(header, STATE, state);
    return load(header, STATE);
  }

  return (name, args) => {
    let call = packMessage([name, args]);
    for (; call.length > PIECE_BYTES; call = call.subarray(PIECE_BYTES))
      exchange(PIECE_OF_CALL, call.subarray(0, PIECE_BYTES));
    const kind = exchange(CALL, call);
    const answer = new Uint8Array(header[LENGTH] as number);
    for (let at = 0; at < answer.length; at += PIECE_BYTES) {
      if (at > 0) exchange(WANTS_MORE);
      answer.set(body.subarray(0, answer.length - at), at);
    }
    if (kind === BYTES) return answer;
    if (kind === VALUE) return unpackMessage(answer);
    throw fromErrorData({ ...(unpackMessage(answer) as ErrorData), stack: undefined });
  };
}

/** The supervisor's end of one worker's channel. */
class Callee {
  readonly channel = new SharedArrayBuffer(HEADER_BYTES + PIECE_BYTES);
  readonly #header = new Int32Array(this.channel, 0, 2);
  readonly #body = new Uint8Array(this.channel, HEADER_BYTES);
  readonly #handle: Handler;
  #pieces: Uint8Array[] = [];
  #unsent?: Uint8Array;
  #working = false;

  constructor(handle: Handler) {
    this.#handle = handle;
  }

  /** Returns whether there was something to do, and it has been done. */
  serve(): boolean {
    const state = load(this.#header, STATE);
    if (this.#working || state < PIECE_OF_CALL || state > WANTS_MORE) return false;
    if (state === WANTS_MORE) return this.#send(TAKEN, this.#unsent);
    // A copy, which the worker cannot change once it has been checked.
    const piece = this.#body.slice(0, this.#header[LENGTH]);
    this.#pieces.push(piece);
    if (state === PIECE_OF_CALL) return this.#send(TAKEN);
    const pieces = this.#pieces.splice(0);
    try {
      const [name, args] = unpackMessage(pieces.length > 1 ? concat(pieces) : piece) as [string, unknown[]];
      const result = this.#handle(name, args);
      if (!(result instanceof Promise)) return this.#answer(result);
      this.#working = true;
      result.then((value) => this.#answer(value)).catch((error) => this.#fail(error));
      return false;
    } catch (error) {
      return this.#fail(error);
    }
  }

  #answer(value: unknown): true {
    return value instanceof Uint8Array ? this.#send(BYTES, value) : this.#send(VALUE, packMessage(value));
  }

  #fail(error: unknown): true {
    return this.#send(ERROR, packMessage(toErrorData(error)));
  }

  #send(state: number, bytes?: Uint8Array): true {
    if (bytes) this.#body.set(bytes.subarray(0, PIECE_BYTES));
    this.#header[LENGTH] = bytes?.length ?? 0;
    this.#unsent = bytes && bytes.length > PIECE_BYTES ? bytes.subarray(PIECE_BYTES) : undefined;
    this.#working = false;
    store(this.#header, STATE, state);
    notify(this.#header, STATE);
    return true;
  }
}

/** Answers the blocking calls of all workers, one at a time, which is what makes each atomic. */
export class BlockingServer {
  readonly signals = new Int32Array(new SharedArrayBuffer(4 * Object.keys(SIGNAL).length));
  readonly #callees = new Set<Callee>();

  /** `handle` may return a promise. Once closed, a channel answers nothing. */
  open(handle: Handler): { memory: SharedMemory; close(): void } {
    const callee = new Callee(handle);
    this.#callees.add(callee);
    return {
      memory: { channel: callee.channel, signals: this.signals },
      close: () => this.#callees.delete(callee),
    };
  }

  serve(): void {
    const { signals } = this;
    const until = performance.now() + MAX_BURST_MS;
    store(signals, SIGNAL.listening, 1);
    for (let rung = load(signals, SIGNAL.bell); this.#serveAll(); rung = load(signals, SIGNAL.bell)) {
      if (performance.now() > until || wait(signals, SIGNAL.bell, rung, LINGER_MS) === 'timed-out') break;
    }
    store(signals, SIGNAL.listening, 0);
    // A worker may have rung just before that, and sent no message.
    this.#serveAll();
  }

  #serveAll(): boolean {
    let served = false;
    for (const callee of this.#callees) served = callee.serve() || served;
    return served;
  }
}
