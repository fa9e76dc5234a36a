/** The sessions of `node:sqlite`, which record changes so that another database can repeat them. */
import type { Connection } from './connection.ts';
import { borrowing, bytesAt, intAt, OK, OUT, pointerTo, sqlite, textAt } from './engine.ts';
import { invalidState } from './statement-sync.ts';

export interface ApplyOptions {
  filter?(table: string | null): boolean;
  onConflict?(kind: number): number;
}

const CHANGESET_ABORT = 2;
const ABORTED = 4;

export class Session {
  readonly #connection: Connection;
  readonly #pointer: number;
  readonly #release: () => void;

  constructor(connection: Connection, { db = 'main', table }: { db?: string; table?: string } = {}) {
    connection.check(borrowing(db, (name) => sqlite.session_create(connection.pointer, name, OUT)));
    const pointer = intAt(OUT);
    this.#connection = connection;
    this.#pointer = pointer;
    this.#release = connection.own(() => sqlite.session_delete(pointer));
    connection.check(borrowing(table ?? '', (name) => sqlite.session_attach(pointer, table ? name : 0)));
  }

  changeset(): Uint8Array {
    return this.#collect(sqlite.session_changeset);
  }

  patchset(): Uint8Array {
    return this.#collect(sqlite.session_patchset);
  }

  close(): void {
    this.#requireOpen();
    this.#release();
  }

  [Symbol.dispose](): void {
    this.#release();
  }

  #requireOpen(): void {
    if (!this.#connection.resources.has(this.#release)) throw invalidState('session is not open');
  }

  #collect(call: typeof sqlite.session_changeset): Uint8Array {
    this.#requireOpen();
    this.#connection.check(call(this.#pointer, OUT, OUT + 4));
    const bytes = bytesAt(intAt(OUT + 4), intAt(OUT)).slice();
    sqlite.free(intAt(OUT + 4));
    return bytes;
  }
}

export function applyChangeset(
  connection: Connection,
  bytes: Uint8Array,
  { filter, onConflict }: ApplyOptions = {},
): boolean {
  const onTable = pointerTo(
    (_: number, table: number) => connection.guard(0, () => Number(filter?.(textAt(table)) ?? true)),
    'ii',
  );
  const decide = pointerTo(
    (_: number, kind: number) =>
      connection.guard(CHANGESET_ABORT, () => onConflict?.(kind) ?? CHANGESET_ABORT),
    'iii',
  );
  const code = borrowing(bytes, (pointer) =>
    sqlite.changeset_apply(connection.pointer, bytes.length, pointer, onTable, decide, 0),
  );
  if (connection.thrown || (code !== OK && code !== ABORTED)) throw connection.error();
  return code === OK;
}
