import { stackSwitching, type CExports, type CFunction } from './emscripten.ts';
import type { Memory } from './memory.ts';
import type { Answer, Result } from './system/calls.ts';

/** Threads that hand the turn to each other still let the worker hear its messages this often. */
const MAX_BUSY_MS = 4;
const SLICE_MS = 10;
/** CPython counts calls and loops down from the first number, and looks for signals at 0. We make it the second. */
const [OWN_TICKS, TICKS] = [50, 10_000];
const MAX_TIMER_MS = 2 ** 31 - 1;
const THREAD_STACK_BYTES = 2 ** 20;
const MAIN_THREAD = 0;

interface Waiter {
  thread: number;
  ready(): boolean;
  deadline: number;
  resume(): void;
}

interface Hooks {
  /** A thread has thrown, which is how a process exits or crashes. */
  onThrow(error: unknown): void;
  cannotWait(): void;
}

/**
 * Gives the interpreter to one thread at a time. Each has a WebAssembly stack of its own, which is set aside while
 * the thread waits in a system call, or once it has run for a slice of time.
 */
export class Scheduler {
  current = MAIN_THREAD;
  stopped = false;
  readonly #c: CExports;
  readonly #memory: Memory;
  readonly #hooks: Hooks;
  readonly #signals: number[] = [];
  readonly #conditions = new Map<() => boolean, () => void>();
  #waiters: Waiter[] = [];
  #running = true;
  #rested = performance.now();
  #sliceEnds = performance.now() + SLICE_MS;
  #aboutToGiveWay = false;
  /** When the process began, put later by all the time that it has waited. */
  #busySince = performance.now();
  #idleSince = 0;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(c: CExports, memory: Memory, hooks: Hooks) {
    memory.setInt(c.Py_EMSCRIPTEN_SIGNAL_HANDLING.value, 1);
    this.#c = c;
    this.#memory = memory;
    this.#hooks = hooks;
  }

  /** The milliseconds for which some thread has had the turn. */
  get busyTime(): number {
    return performance.now() - this.#busySince;
  }

  /** Calls C code that may wait. */
  async enter(exported: CFunction, ...args: number[]): Promise<number> {
    return (stackSwitching?.promising(exported) ?? exported)(...args);
  }

  /** Answers a system call by `next`, once `ready` holds or the time is up. A signal answers it with EINTR. */
  wait(ready: () => boolean, milliseconds: number, next: (ready: boolean) => Answer): Answer {
    if (ready()) return next(true);
    if (!stackSwitching) return this.#waitInPlace(milliseconds, next);
    const thread = this.current;
    const stack = this.#c.__stack_pointer.value;
    return this.#turn({ thread, ready, deadline: performance.now() + milliseconds }).then(() => {
      this.#c.__stack_pointer.value = stack;
      const signals = thread === MAIN_THREAD ? this.#signals.splice(0) : [];
      for (const signal of signals) this.#c.PyErr_SetInterruptEx(signal);
      const isReady = ready();
      return signals.length > 0 && !isReady ? 'EINTR' : next(isReady);
    });
  }

  /** Lets the other threads run for a while. A signal only ends that sooner. */
  pause(milliseconds: number, next: () => Result): Answer {
    const waited = this.wait(
      () => false,
      milliseconds,
      () => 0,
    );
    return waited instanceof Promise ? waited.then(next) : next();
  }

  /** Waits for a call to the kernel. No signal cuts it short. */
  after<Value>(work: Promise<Value>, next: (value: Value) => Answer): Answer {
    let outcome: (() => Answer) | undefined;
    const settle = (settled: () => Answer): void => {
      outcome = settled;
      this.notify();
    };
    work.then(
      (value) => settle(() => next(value)),
      (error: { code?: string }) => settle(() => error.code ?? 'EIO'),
    );
    const again = (): Answer => {
      const answer = this.wait(
        () => outcome !== undefined,
        Infinity,
        () => outcome?.(),
      );
      return answer instanceof Promise
        ? answer.then((given) => (given === 'EINTR' ? again() : given))
        : answer;
    };
    return again();
  }

  /**
   * C code looks for signals too, and may hold a lock then. So a slice ends only between two Python instructions, which
   * is certain when the count that we have just set to 0 has been wound up again.
   */
  isSliceOver(): boolean {
    const clock = this.#c._Py_emscripten_signal_clock.value;
    if (this.#memory.int(clock) !== OWN_TICKS) return false;
    const isOver = this.#aboutToGiveWay;
    this.#aboutToGiveWay = !isOver && performance.now() > this.#sliceEnds && !this.#c.Py_IsFinalizing();
    this.#memory.setInt(clock, this.#aboutToGiveWay ? 0 : TICKS);
    return isOver;
  }

  /** Lets the other threads run, and the worker hear of signals. */
  async giveWay(): Promise<void> {
    const state = this.#c.PyEval_SaveThread();
    await this.pause(0, () => 0);
    this.#c.PyEval_RestoreThread(state);
  }

  /** For our own code, which needs no turn. */
  when(condition: () => boolean): Promise<void> {
    return condition()
      ? Promise.resolve()
      : new Promise((resolve) => this.#conditions.set(condition, resolve));
  }

  /** Runs a Python function, given by its address, on a new thread. It starts when the present one waits. */
  startThread(thread: number, callable: number): void {
    const c = this.#c;
    const run = async (): Promise<void> => {
      const stack = c.memalign(16, THREAD_STACK_BYTES);
      if (!stack) throw new RangeError('There is no memory for another thread.');
      c.__stack_pointer.value = stack + THREAD_STACK_BYTES;
      const state = c.PyThreadState_New(c.PyInterpreterState_Main());
      c.PyEval_RestoreThread(state);
      c.PyUnstable_ThreadState_SetStackProtection(state, stack, THREAD_STACK_BYTES);
      await this.enter(c.PyObject_CallNoArgs, callable);
      await this.enter(c.PyThreadState_Clear, state);
      c.PyThreadState_DeleteCurrent();
      c.free(stack);
      this.#release();
    };
    new Promise<void>((resume) => this.#waiters.push({ thread, ready: () => true, deadline: 0, resume }))
      .then(run)
      .catch(this.#hooks.onThrow);
  }

  /** Python runs its handlers on the main thread, so the signal is kept until that has the turn. */
  signal(number: number): void {
    this.#signals.push(number);
    this.notify();
  }

  /** Something has happened that a thread may be waiting for. */
  notify = (): void => {
    if (this.#running || this.stopped) return;
    clearTimeout(this.#timer);
    for (const [condition, resolve] of this.#conditions)
      if (condition() && this.#conditions.delete(condition)) resolve();
    const now = performance.now();
    // Daemon threads never run again once Python has begun to shut down.
    if (this.#c.Py_IsFinalizing())
      this.#waiters = this.#waiters.filter(({ thread }) => thread === MAIN_THREAD);
    const next = this.#waiters.find(
      ({ thread, ready, deadline }) =>
        deadline <= now || ready() || (thread === MAIN_THREAD && this.#signals.length > 0),
    );
    if (!next) {
      const soonest = this.#waiters.reduce((least, { deadline }) => Math.min(least, deadline), Infinity);
      if (soonest < Infinity)
        this.#timer = setTimeout(this.notify, Math.min(Math.ceil(soonest - now), MAX_TIMER_MS));
      return;
    }
    this.#waiters.splice(this.#waiters.indexOf(next), 1);
    this.#running = true;
    this.#busySince += now - this.#idleSince;
    this.current = next.thread;
    this.#sliceEnds = now + SLICE_MS;
    next.resume();
  };

  stop(): void {
    this.stopped = true;
    this.#waiters = [];
    clearTimeout(this.#timer);
  }

  #turn(waiter: Omit<Waiter, 'resume'>): Promise<void> {
    return new Promise((resume) => {
      this.#waiters.push({ ...waiter, resume });
      this.#release();
    });
  }

  #release(): void {
    this.#idleSince = performance.now();
    const handOver = (): void => {
      this.#running = false;
      this.notify();
    };
    if (performance.now() - this.#rested < MAX_BUSY_MS) return handOver();
    setImmediate(() => {
      this.#rested = performance.now();
      handOver();
    });
  }

  /** With no way to set a stack aside, no message can arrive, so only time can be waited for. */
  #waitInPlace(milliseconds: number, next: (ready: boolean) => Answer): Answer {
    if (milliseconds === Infinity) {
      this.#hooks.cannotWait();
      return 'ENOSYS';
    }
    const until = performance.now() + milliseconds;
    if (typeof SharedArrayBuffer !== 'undefined')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    while (performance.now() < until);
    this.#busySince += milliseconds;
    return next(false);
  }
}
