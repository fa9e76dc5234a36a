import { allocate, BUSY, bytesAt, OK, sqlite } from './engine.ts';
import type { Locks, System } from './locks.ts';

const REGION_BYTES = 32_768;
/** The index begins with two copies of a header, and then the words in which readers mark their places. */
const HEADER_BYTES = 96;
const PREFIX_BYTES = 136;
const WORD = 4;

const UNLOCK = 1;
const SHARED = 4;

interface Region {
  pointer: number;
  /** What the file held when we last looked. Where memory differs, SQLite has written. */
  known: Uint8Array;
}

/**
 * The index that connections to a database in WAL mode share. Natively it is mapped memory. Here each has a copy,
 * and trades changes with a file at every lock and barrier, the only points at which SQLite counts on seeing them.
 */
export class WalIndex {
  readonly #system: System;
  readonly #locks: Locks;
  readonly #fd: number;
  readonly #regions: Region[] = [];
  /** Only the holder of an exclusive lock writes. */
  readonly #exclusive = new Set<number>();

  private constructor(system: System, locks: Locks, isFirst: boolean) {
    this.#system = system;
    this.#locks = locks;
    this.#fd = system.fs.openSync(`${locks.folder}/index`, isFirst ? 'w+' : 'r+');
    if (isFirst) locks.acquire('attached', 'shared');
  }

  /** The first to attach empties the index, which SQLite then rebuilds from the WAL. Undefined means busy. */
  static attach(system: System, locks: Locks): WalIndex | undefined {
    const isFirst = locks.acquire('attached', 'exclusive');
    return isFirst || locks.acquire('attached', 'shared') ? new WalIndex(system, locks, isFirst) : undefined;
  }

  map(number: number): number {
    while (this.#regions.length <= number) {
      const region = { pointer: allocate(REGION_BYTES), known: new Uint8Array(REGION_BYTES) };
      this.#pull(region, this.#regions.push(region) - 1, REGION_BYTES);
    }
    return this.#regions[number]?.pointer ?? 0;
  }

  lock(first: number, count: number, flags: number): number {
    const slots = Array.from({ length: count }, (_, index) => first + index);
    const names = slots.map((slot) => `slot${slot}`);
    if (flags & UNLOCK) {
      this.#push();
      for (const slot of slots) this.#exclusive.delete(slot);
      this.#locks.release(...names);
      return OK;
    }
    if (!names.every((name) => this.#locks.acquire(name, flags & SHARED ? 'shared' : 'exclusive'))) {
      this.#locks.release(...names);
      return BUSY;
    }
    this.exchange();
    if (!(flags & SHARED)) for (const slot of slots) this.#exclusive.add(slot);
    return OK;
  }

  exchange(): void {
    this.#push();
    const [first] = this.#regions;
    if (!first) return;
    const header = first.known.slice(0, HEADER_BYTES);
    this.#pull(first, 0, PREFIX_BYTES);
    // The rest changes only when the header does.
    if (header.some((byte, at) => byte !== first.known[at]))
      this.#regions.forEach((region, number) => this.#pull(region, number, REGION_BYTES));
  }

  detach(): void {
    this.#system.fs.closeSync(this.#fd);
    for (const { pointer } of this.#regions) sqlite.free(pointer);
    this.#locks.release('attached');
  }

  #pull({ pointer, known }: Region, number: number, length: number): void {
    this.#system.fs.readSync(this.#fd, known, 0, length, number * REGION_BYTES);
    bytesAt(pointer, length).set(known.subarray(0, length));
  }

  /** The header goes last, since it vouches for the rest. Each reader's mark goes alone, since others own the next. */
  #push(): void {
    if (this.#exclusive.size === 0 || this.#regions.length === 0) return;
    this.#regions.forEach((_, number) => this.#write(number, number === 0 ? PREFIX_BYTES : 0, REGION_BYTES));
    for (let at = HEADER_BYTES; at < PREFIX_BYTES; at += WORD) this.#write(0, at, at + WORD);
    this.#write(0, 0, HEADER_BYTES);
  }

  /** Writes the part of this range that SQLite has changed. */
  #write(number: number, start: number, end: number): void {
    const { pointer, known } = this.#regions[number] as Region;
    const bytes = bytesAt(pointer, REGION_BYTES);
    const [now, before] = [
      new Int32Array(bytes.buffer, pointer, REGION_BYTES / WORD),
      new Int32Array(known.buffer),
    ];
    while (start < end && now[start / WORD] === before[start / WORD]) start += WORD;
    while (start < end && now[end / WORD - 1] === before[end / WORD - 1]) end -= WORD;
    if (start === end) return;
    known.set(bytes.subarray(start, end), start);
    this.#system.fs.writeSync(this.#fd, known, start, end - start, number * REGION_BYTES + start);
  }
}
