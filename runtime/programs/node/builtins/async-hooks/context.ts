/**
 * Carries a context along chains of promises, which a browser has no hook for. No code is rewritten:
 *
 * - `then`, timers and the event loop tie their callbacks to the context.
 * - `await` calls no `then`, but it does read a promise's `constructor`. A getter there adds one reaction before the
 *   engine's, which enters the context, and one after it, which leaves it.
 * - `await` of a plain value cannot be seen at all. It queues a microtask at once, though, and microtasks run in
 *   order. So each change of context queues a marker, and what lies between two markers has the first one's context.
 */
import type { EventLoop } from '../../process/event-loop.ts';
import type { Callback } from '../../program.ts';

/** Each AsyncLocalStorage's store. */
export type Frame = ReadonlyMap<object, unknown>;

/**
 * Markers queue each other, and nothing tells when only they are left. So each gives up after some rounds in which
 * its context showed no sign of life. They share the first number of rounds, and each gets at least the second.
 */
const SHARED_ROUNDS = 4096;
const MIN_ROUNDS = 32;

const EMPTY: Frame = new Map();

export class AsyncContext {
  #frame = EMPTY;
  /** The marker queued last. */
  #last = { frame: EMPTY, quietRounds: 0 };
  #queuedMarkers = 0;
  /** For each awaited promise that may settle in another context, what adds the reaction that goes back to that one. */
  #unclosed = new Set<() => void>();
  #following = false;
  #inside = false;
  readonly #loop: EventLoop;
  readonly #then = Promise.prototype.then;
  readonly #settled = Promise.resolve();

  constructor(loop: EventLoop) {
    this.#loop = loop;
  }

  get frame(): Frame {
    this.#last.quietRounds = 0;
    return this.#frame;
  }

  enter(frame: Frame, quietRounds = 0): void {
    if (frame === this.#frame) return;
    if (!this.#following) this.#follow();
    if (this.#unclosed.size > 0) {
      for (const close of [...this.#unclosed].reverse()) close();
      this.#unclosed.clear();
    }
    const marker = (this.#last = { frame: (this.#frame = frame), quietRounds });
    this.#queuedMarkers++;
    this.#react(this.#settled, () => {
      const rounds = Math.max(MIN_ROUNDS, SHARED_ROUNDS / this.#queuedMarkers--);
      this.enter(marker.quietRounds < rounds ? frame : EMPTY, marker.quietRounds + 1);
    });
  }

  run<Result>(frame: Frame, work: () => Result): Result {
    const outer = this.frame;
    this.enter(frame);
    try {
      return work();
    } finally {
      this.enter(outer);
    }
  }

  bind = <Bound>(callback: Bound): Bound => {
    if (typeof callback !== 'function') return callback;
    const [run, frame] = [this.run.bind(this), this.frame];
    return function (this: unknown, ...args: unknown[]) {
      return run(frame, () => callback.apply(this, args));
    } as Bound;
  };

  /** Until a store is first set, promises are left alone and cost nothing more. */
  #follow(): void {
    this.#following = true;
    const { bind } = this;
    const [then, resolve] = [this.#then as Callback, Promise.resolve as Callback];
    const unseen = this.#unseen.bind(this);
    const awaited = this.#awaited.bind(this);
    this.#loop.bind = bind;
    void Object.assign(Promise.prototype, {
      then(fulfilled: unknown, rejected: unknown) {
        return unseen(then, this, bind(fulfilled), bind(rejected));
      },
    });
    // It reads `constructor` too, and a reaction of ours would hide a rejection that nobody handles.
    Object.assign(Promise, {
      resolve(value: unknown) {
        return unseen(resolve, this, value);
      },
    });
    void Object.defineProperty(Promise.prototype, 'constructor', {
      get(this: Promise<unknown>) {
        awaited(this);
        return Promise;
      },
      set(this: object, value: unknown) {
        Object.defineProperty(this, 'constructor', { value, writable: true, configurable: true });
      },
    });
  }

  #awaited(promise: Promise<unknown>): void {
    if (this.#inside) return;
    const frame = this.frame;
    let outer = frame;
    const close = (): void => this.#react(promise, () => this.enter(outer));
    try {
      this.#react(promise, () => {
        this.#unclosed.delete(close);
        outer = this.#frame;
        this.enter(frame);
      });
      // Ours has to follow the engine's reaction, which is not there yet. It is needed once the context changes.
      this.#unclosed.add(close);
    } catch {
      // It only inherits from a promise.
    }
  }

  #react(promise: Promise<unknown>, reaction: () => void): void {
    this.#unseen(this.#then as Callback, promise, reaction, reaction);
  }

  #unseen(method: Callback, self: unknown, first: unknown, second?: unknown): unknown {
    const was = this.#inside;
    this.#inside = true;
    try {
      return method.call(self, first, second);
    } finally {
      this.#inside = was;
    }
  }
}
