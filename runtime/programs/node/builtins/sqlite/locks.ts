import type * as Fs from 'node:fs';

/** What SQLite's files need of their process. */
export interface System {
  fs: typeof Fs;
  pid: number;
  /** Where locks and WAL indexes are kept, so that none lies in the project. */
  folder: string;
  isRunning(pid: number): boolean;
}

type Mode = 'shared' | 'exclusive';

/** Two that ask at the same moment both step back, and then try again at different times. */
const MAX_ATTEMPTS = 3;
let holders = 0;

export function sleep(milliseconds: number): void {
  const end = performance.now() + milliseconds;
  if (typeof SharedArrayBuffer === 'function')
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  else while (performance.now() < end);
}

/**
 * One connection's locks on one database. The sandbox has no `fcntl`, so a lock is an empty file that names its
 * holder. The holder makes its file and then looks for rivals, so of two rivals at least one sees the other.
 */
export class Locks {
  readonly folder: string;
  readonly #system: System;
  readonly #holder: string;
  readonly #held = new Map<string, Mode>();

  constructor(system: System, inode: number) {
    this.#system = system;
    this.folder = `${system.folder}/${inode}`;
    // Threads share a pid, and each counts for itself.
    this.#holder = `${system.pid}.${++holders}-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  }

  acquire(name: string, mode: Mode): boolean {
    const before = this.#held.get(name);
    if (before === mode) return true;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      if (attempt > 0) sleep((crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) / 512);
      this.#mark(name, mode);
      const isOurs = !this.hasRival(name, mode);
      const spare = isOurs ? before : mode;
      if (spare) this.#unmark(name, spare);
      if (isOurs) return Boolean(this.#held.set(name, mode));
    }
    return false;
  }

  release(...names: string[]): void {
    for (const name of names) {
      const mode = this.#held.get(name);
      if (mode) this.#unmark(name, mode);
      this.#held.delete(name);
    }
  }

  /** Whether another connection holds this lock in a way that `mode` excludes. A dead process holds nothing. */
  hasRival(name: string, mode: Mode): boolean {
    const { fs, pid, isRunning } = this.#system;
    return this.#inFolder(() => fs.readdirSync(this.folder)).some((file) => {
      const [lock, held, owner] = file.split('.');
      if (lock !== name || file.endsWith(this.#holder) || (held === 'shared' && mode === 'shared'))
        return false;
      if (Number(owner) === pid || isRunning(Number(owner))) return true;
      fs.rmSync(`${this.folder}/${file}`, { force: true });
      return false;
    });
  }

  #mark(name: string, mode: Mode): void {
    this.#inFolder(() => this.#system.fs.writeFileSync(`${this.folder}/${name}.${mode}.${this.#holder}`, ''));
  }

  #unmark(name: string, mode: Mode): void {
    try {
      this.#system.fs.unlinkSync(`${this.folder}/${name}.${mode}.${this.#holder}`);
    } catch {
      // Someone has emptied /tmp.
    }
  }

  /** The folder is missing at first, and after anyone empties /tmp. */
  #inFolder<Result>(action: () => Result): Result {
    try {
      return action();
    } catch {
      this.#system.fs.mkdirSync(this.folder, { recursive: true });
      return action();
    }
  }
}
