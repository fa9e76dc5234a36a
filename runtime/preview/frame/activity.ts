const QUIET_MS = 100;
/** A debounce or a short pause belongs to the action that began it. A longer timer is not waited for. */
const MAX_TIMER_MS = 1_000;
/** A timer that sets itself again is a clock, and never ends. */
const MAX_TIMER_CHAIN = 2;
/** Nor does a page that draws all the time. Only requests are worth the whole limit. */
const MAX_RESTLESS_MS = 2_000;

const {
  setTimeout: realSetTimeout,
  clearTimeout: realClearTimeout,
  requestAnimationFrame: onFrame,
} = globalThis;

const pause = (ms: number): Promise<unknown> => new Promise((resolve) => realSetTimeout(resolve, ms));

/** Some events, such as a dialog's `close`, come with a frame, which a busy machine draws late and a hidden tab never. */
const nextFrames = (): Promise<unknown> =>
  Promise.race([
    new Promise((resolve) => onFrame(() => onFrame(resolve))),
    pause(document.hidden ? 0 : MAX_TIMER_MS),
  ]);

/** What a page is busy with, so that it can be left to come to rest. */
export class Activity {
  readonly #requests = new Set<{ label: string; overdue?: boolean }>();
  readonly #timers = new Set<unknown>();
  #changed = false;

  /** Gives the function that ends it. */
  begin(label: string): () => void {
    const request = { label };
    this.#requests.add(request);
    return () => void (this.#changed = this.#requests.delete(request) || this.#changed);
  }

  watchTimers(): void {
    let chain = 0;
    const set = (handler: TimerHandler, delay = 0, ...args: unknown[]): unknown => {
      if (typeof handler !== 'function') return realSetTimeout(handler, delay);
      const depth = chain + 1;
      const id = realSetTimeout(() => {
        this.#changed = this.#timers.delete(id) || this.#changed;
        chain = depth;
        try {
          handler.apply(window, args);
        } finally {
          chain = 0;
        }
      }, delay);
      if (delay <= MAX_TIMER_MS && depth <= MAX_TIMER_CHAIN) this.#timers.add(id);
      return id;
    };
    const clear = (id?: number): void => (this.#timers.delete(id), realClearTimeout(id));
    Object.assign(window, { setTimeout: set, clearTimeout: clear, clearInterval: clear });
  }

  /** Answers with the requests that are still open. One that outlasts the limit, as a long poll does, is waited for once. */
  async settle(limitMs: number): Promise<string[]> {
    const observer = new MutationObserver(() => (this.#changed = true));
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    const start = performance.now();
    let lastWaited = start;
    for (let now = start; now - start < limitMs;) {
      // The end of loading is a change too: React draws in a task of its own, after its script has run.
      this.#changed = document.readyState !== 'complete';
      await Promise.all([pause(QUIET_MS), nextFrames()]);
      now = performance.now();
      // A new frame hears of its size from another process, and until then shows nothing.
      const loading = document.readyState !== 'complete' || innerWidth === 0;
      if (loading || [...this.#requests].some(({ overdue }) => !overdue)) lastWaited = now;
      else if (now - lastWaited > MAX_RESTLESS_MS || !this.#restless()) break;
    }
    observer.disconnect();
    for (const request of this.#requests) request.overdue = true;
    return [...this.#requests].map(({ label }) => label);
  }

  #restless(): boolean {
    const ends = ({ playState, effect }: Animation): boolean =>
      playState === 'running' && Number(effect?.getComputedTiming().endTime) <= MAX_TIMER_MS;
    return this.#changed || this.#timers.size > 0 || animationsIn(document).some(ends);
  }
}

function animationsIn(root: Document | ShadowRoot): Animation[] {
  const inner = [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => shadowRoot ?? []);
  return [...root.getAnimations(), ...inner.flatMap(animationsIn)];
}
