export interface Timer {
  due: number;
  /** Whether it keeps the process alive. */
  refed: boolean;
  run(): void;
  /** `run`, in the asynchronous context where the timer was first started. */
  bound?: Task;
}

export interface LoopEvents {
  onError(error: unknown): void;
  /** Nothing is left that could ever run. */
  onIdle(): void;
  /** See Faults. */
  afterReports(callback: () => void): void;
}

export interface Handle {
  ref(): void;
  unref(): void;
  close(): void;
}

type Task = () => void;

/**
 * Node's event loop on top of the browser's. Each callback gets a browser task of its own, with the `nextTick`
 * queue emptied at its end, so that ticks, promises, timers, I/O and immediates come in Node's order.
 */
export class EventLoop {
  /** Grows whenever work is added that keeps the process alive. */
  activity = 0;
  /** Time spent with nothing to run. */
  idleMs = 0;
  #idleSince?: number;
  /** Ties a callback to the present asynchronous context. AsyncLocalStorage fills this in on first use. */
  bind = <Bound extends (...args: never[]) => unknown>(callback: Bound): Bound => callback;
  readonly #events: LoopEvents;
  #ticks: Task[] = [];
  #io: Task[] = [];
  #immediates = new Set<Timer>();
  /** Soonest first. */
  #timers: Timer[] = [];
  #refedTimers = 0;
  /** What is left of the current phase, last first. */
  #ready: Task[] = [];
  #phase = 0;
  #holds = 0;
  #state: 'resting' | 'turning' | 'stopped' = 'resting';
  #alarm?: ReturnType<typeof setTimeout>;
  #turns = 0;

  constructor(events: LoopEvents) {
    this.#events = events;
  }

  /** Runs a callback now, then the ticks that it queued. */
  run(task: Task): void {
    if (this.#state === 'stopped') return;
    this.attempt(task);
    while (this.#ticks.length > 0) for (const tick of this.#ticks.splice(0)) this.attempt(tick);
    this.#wake();
  }

  attempt(task: Task): void {
    try {
      if (this.#state !== 'stopped') task();
    } catch (error) {
      this.#events.onError(error);
    }
  }

  nextTick(task: Task): void {
    this.#ticks.push(this.bind(task));
    this.#wake();
  }

  /** Queues a callback as finished I/O. */
  defer(task: Task): void {
    this.activity++;
    this.#io.push(this.bind(task));
    this.#wake();
  }

  /** Keeps the process alive until the returned function is called. */
  hold(): () => void {
    let held = true;
    this.activity++;
    this.#holds++;
    return () => {
      if (held) this.#holds--;
      held = false;
      this.#wake();
    };
  }

  /** Something open, such as a server, that keeps the process alive unless it is told not to. */
  handle(refed = true): Handle {
    let release = refed ? this.hold() : undefined;
    let open = true;
    const unref = (): void => void (release = void release?.());
    return {
      ref: () => void (open && (release ??= this.hold())),
      unref,
      close() {
        open = false;
        unref();
      },
    };
  }

  /**
   * Keeps the process alive for a promise that the browser or the supervisor will settle, for at most `patience` ms.
   * If the process has exited by then, the result never settles, so that its code cannot run in the next one.
   */
  wait<Value>(promise: Promise<Value>, patience?: number): Promise<Value> {
    const release = this.hold();
    const timer = patience === undefined ? undefined : setTimeout(release, patience);
    return Promise.resolve(promise).finally(() => {
      clearTimeout(timer);
      release();
      return this.#state === 'stopped' ? new Promise(() => {}) : undefined;
    });
  }

  addImmediate(immediate: Timer): void {
    this.activity++;
    immediate.bound ??= this.bind(immediate.run);
    this.#immediates.add(immediate);
    this.#wake();
  }

  addTimer(timer: Timer): void {
    timer.bound ??= this.bind(timer.run);
    this.#timers.splice(this.#firstAfter(timer.due), 0, timer);
    this.#refedTimers += Number(timer.refed);
    this.activity += Number(timer.refed);
    this.#wake();
  }

  /** Returns whether it was still waiting. */
  remove(timer: Timer): boolean {
    if (this.#immediates.delete(timer)) return true;
    const index = this.#timers.lastIndexOf(timer, this.#firstAfter(timer.due));
    if (index < 0) return false;
    this.#timers.splice(index, 1);
    this.#refedTimers -= Number(timer.refed);
    this.#wake();
    return true;
  }

  stop(): void {
    this.#state = 'stopped';
    clearTimeout(this.#alarm);
  }

  get alive(): boolean {
    const queued = this.#ticks.length + this.#io.length + this.#ready.length + this.#immediates.size;
    return queued + this.#holds + this.#refedTimers > 0;
  }

  #wake(): void {
    if (this.#state !== 'resting') return;
    this.#state = 'turning';
    if (this.#idleSince) this.idleMs += performance.now() - this.#idleSince;
    this.#idleSince = undefined;
    setImmediate(() => this.#turn());
  }

  #turn(): void {
    if (this.#state === 'stopped') return;
    this.#state = 'resting';
    const turn = ++this.#turns;
    if (this.#ticks.length > 0) return this.run(() => {});
    if (!this.alive) {
      const stillIdle = (): boolean => this.#state === 'resting' && this.#turns === turn;
      return this.#events.afterReports(() => stillIdle() && this.#events.onIdle());
    }
    for (let tried = 0; tried < 3 && this.#ready.length === 0; tried++)
      this.#ready = this.#nextPhase().reverse();
    const task = this.#ready.pop();
    if (task) return this.run(task);
    this.#idleSince = performance.now();
    clearTimeout(this.#alarm);
    const next = this.#timers[0];
    if (next) this.#alarm = setTimeout(() => this.#wake(), Math.ceil(next.due - performance.now()));
  }

  #nextPhase(): Task[] {
    // Starting Node takes long enough for a timer of 1 ms to be due when its loop begins.
    const head = this.#phase === 0 ? 1 : 0;
    const phase = this.#phase++ % 3;
    if (phase === 1) return this.#io.splice(0);
    const now = performance.now() + head;
    const due = phase === 0 ? this.#timers.slice(0, this.#firstAfter(now)) : [...this.#immediates];
    return due.map((timer) => () => timer.due <= now && this.remove(timer) && timer.bound?.());
  }

  #firstAfter(time: number): number {
    let [low, high] = [0, this.#timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#timers[middle] as Timer).due <= time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
