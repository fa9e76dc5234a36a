import { catchUp } from '../../files/changed-paths.ts';
import { isBelow } from '../../files/paths.ts';
import type { Volume, Write } from '../../files/volume.ts';

/** Long enough to gather a burst of writes, short enough that a server soon sees an edit. */
const GATHER_MS = 15;

/** Keeps one worker's copy of the files in step with the supervisor's. */
export class Replica {
  readonly #volume: Volume;
  readonly #send: (writes: Write[]) => Promise<void>;
  #behind = new Set<string>();
  /** Deltas that the worker has not yet confirmed. A write of its own may have crossed them. */
  #underWay = new Set<Set<string>>();
  /** Targets of contested moves, where the worker may have put files that the supervisor never saw there. */
  #suspect = new Set<string>();
  #writing = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(volume: Volume, send: (writes: Write[]) => Promise<void>) {
    this.#volume = volume;
    this.#send = send;
    volume.walk('/', (path) => this.#behind.add(path));
    this.flush();
  }

  /** The supervisor's copy of this path has changed. */
  touch(path: string): void {
    if (this.#writing) return;
    this.#behind.add(path);
    this.#flushSoon();
  }

  /** Applies a write that the worker has already made to its own copy. */
  accept(write: Write, check?: (write: Write) => void): void {
    const paths = write.op === 'move' ? [write.from, write.path] : [write.path];
    // When two processes wrote the same place at once, the worker is told how that came out.
    const contested = paths.some((path) => this.#unseen(path, write.op === 'move' || write.op === 'remove'));
    try {
      check?.(write);
      this.#volume.checkRoom(write);
    } catch {
      return paths.forEach((path) => this.#resend(path));
    }
    this.#writing = !contested;
    this.#volume.apply(write);
    this.#writing = false;
    if (!contested) return;
    for (const path of paths) this.#resend(path);
    if (write.op === 'move') this.#suspect.add(write.path);
  }

  /** Called before the worker is told anything that may lead it to read. */
  flush(): void {
    if (this.#behind.size === 0) return;
    const paths = this.#behind;
    this.#behind = new Set();
    this.#underWay.add(paths);
    const removals = [...this.#suspect].map((path): Write => ({ op: 'remove', path }));
    this.#suspect.clear();
    this.#send([...removals, ...catchUp(this.#volume, paths)]).then(
      () => {
        this.#underWay.delete(paths);
        this.#flushSoon();
      },
      () => {}, // The worker was ended.
    );
  }

  #flushSoon(): void {
    // A busy worker confirms nothing, and so is not buried in deltas.
    if (this.#timer !== undefined || this.#underWay.size > 0 || this.#behind.size === 0) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.flush();
    }, GATHER_MS);
  }

  #resend(top: string): void {
    for (let end = top.indexOf('/', 1); end > 0; end = top.indexOf('/', end + 1))
      this.touch(top.slice(0, end));
    this.touch(top);
    this.#volume.walk(top, (path) => this.touch(path));
  }

  /** Whether the worker has yet to learn of a change to this path, or to one above or below it. */
  #unseen(path: string, below: boolean): boolean {
    return [this.#behind, ...this.#underWay].some((paths) => {
      if (paths.size === 0) return false;
      for (let above = path; above; above = above.slice(0, above.lastIndexOf('/'))) {
        if (paths.has(above)) return true;
      }
      return below && [...paths].some((other) => isBelow(other, path));
    });
  }
}
