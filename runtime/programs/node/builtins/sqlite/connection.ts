/** A database and its statements, as both `node:sqlite` and better-sqlite3 use them. */
import {
  borrowing,
  BUSY,
  bytesAt,
  DONE,
  heap,
  intAt,
  OK,
  OUT,
  place,
  ROW,
  sqlite,
  textAt,
} from './engine.ts';
import { readColumn, writeValue, type Value } from './values.ts';

/** Each client has errors of its own. */
export type MakeError = (code: number, message: string) => Error;

export type Connect = (...args: ConstructorParameters<typeof Connection>) => Connection;

export const CONFIG = {
  foreignKeys: 1002,
  defensive: 1010,
  quotedStringsInDml: 1013,
  quotedStringsInDdl: 1014,
};
const LOCKED = 6;
const FREE_ON_CLOSE = 1;
const RESIZABLE = 2;
const READ_ONLY = 4;

export const openConnections = new Set<Connection>();

/** Query builders prepare a statement for each query, and drop it. */
const dropped = new FinalizationRegistry<() => void>((finalize) => finalize());

export class Connection {
  pointer: number;
  /** What a program's own function threw, which is thrown again once SQLite has given up. */
  thrown?: { error: unknown };
  /** What must be given back before the connection closes. */
  readonly resources = new Set<() => void>();
  readonly #makeError: MakeError;

  constructor(name: string, flags: number, timeout: number, makeError: MakeError) {
    this.#makeError = makeError;
    const code = borrowing(name, (text) => sqlite.open_v2(text, OUT, flags, 0));
    this.pointer = intAt(OUT);
    if (code !== OK) {
      const error = this.error();
      sqlite.close_v2(this.pointer);
      throw error;
    }
    sqlite.extended_result_codes(this.pointer, 1);
    sqlite.busy_timeout(this.pointer, timeout);
    this.configure(CONFIG.foreignKeys, true);
    openConnections.add(this);
  }

  get inTransaction(): boolean {
    return this.pointer !== 0 && !sqlite.get_autocommit(this.pointer);
  }

  error(): unknown {
    const { thrown } = this;
    this.thrown = undefined;
    return thrown
      ? thrown.error
      : this.#makeError(sqlite.extended_errcode(this.pointer), textAt(sqlite.errmsg(this.pointer)) ?? '');
  }

  check(code: number): void {
    if (code !== OK) throw this.error();
  }

  /** Runs a program's callback for SQLite, through which no exception may pass. */
  guard(onFailure: number, run: () => unknown): number {
    try {
      return Number(run() ?? OK);
    } catch (error) {
      this.thrown ??= { error };
      return onFailure;
    }
  }

  configure(option: number, on: boolean): void {
    this.check(sqlite._wasm_db_config_ip(this.pointer, option, Number(on), 0));
  }

  /** The first statement, if there is one, and the text after it. */
  prepare(sql: string): [Statement | undefined, string] {
    return borrowing(sql, (text) => {
      const [statement, tail] = this.#prepareAt(text);
      return [statement, textAt(tail) ?? ''];
    });
  }

  exec(sql: string, before?: (statement: Statement) => void): void {
    borrowing(sql, (text) => {
      for (
        let [statement, tail] = this.#prepareAt(text);
        statement;
        [statement, tail] = this.#prepareAt(tail)
      ) {
        try {
          before?.(statement);
          while (statement.step());
        } finally {
          statement.finalize();
        }
      }
    });
  }

  serialize(schema: string): Uint8Array {
    const pointer = borrowing(schema, (name) => sqlite.serialize(this.pointer, name, OUT, 0));
    const size = Number(heap().getBigInt64(OUT, true));
    if (!pointer && size !== 0) throw this.error();
    const bytes = bytesAt(pointer, size).slice();
    sqlite.free(pointer);
    return bytes;
  }

  deserialize(schema: string, bytes: Uint8Array, readOnly = false): void {
    const [size, flags] = [BigInt(bytes.length), FREE_ON_CLOSE | RESIZABLE | (readOnly ? READ_ONLY : 0)];
    this.check(
      borrowing(schema, (name) => sqlite.deserialize(this.pointer, name, place(bytes), size, size, flags)),
    );
  }

  /** Returns the function that gives it back, which does so once. */
  own(release: () => void): () => void {
    const once = (): void => void (this.resources.delete(once) && release());
    this.resources.add(once);
    return once;
  }

  close(): void {
    for (const release of this.resources) release();
    sqlite.close_v2(this.pointer);
    this.pointer = 0;
    openConnections.delete(this);
  }

  #prepareAt(text: number): [Statement | undefined, number] {
    this.check(sqlite.prepare_v2(this.pointer, text, -1, OUT, OUT + 4));
    const [pointer, tail] = [intAt(OUT), intAt(OUT + 4)];
    return [pointer ? new Statement(this, pointer) : undefined, tail];
  }
}

export class Statement {
  readonly connection: Connection;
  readonly pointer: number;
  readonly finalize: () => void;
  /** Each parameter's name, with its prefix, or null for a plain `?`. */
  readonly parameters: (string | null)[];

  constructor(connection: Connection, pointer: number) {
    this.connection = connection;
    this.pointer = pointer;
    this.finalize = connection.own(sqlite.finalize.bind(null, pointer));
    this.parameters = Array.from({ length: sqlite.bind_parameter_count(pointer) }, (_, at) =>
      textAt(sqlite.bind_parameter_name(pointer, at + 1)),
    );
    dropped.register(this, this.finalize);
  }

  get isOpen(): boolean {
    return this.connection.resources.has(this.finalize);
  }

  get expandedSql(): string {
    const pointer = sqlite.expanded_sql(this.pointer);
    const text = textAt(pointer);
    sqlite.free(pointer);
    return text ?? '';
  }

  /** Parameters count from 0 here. */
  bind(index: number, value: Value): void {
    this.connection.check(writeValue('bind', value, this.pointer, index + 1));
  }

  /** Returns whether there is a row. */
  step(): boolean {
    const code = sqlite.step(this.pointer);
    if (code === ROW || code === DONE) return code === ROW;
    const error = this.connection.error();
    sqlite.reset(this.pointer);
    throw error;
  }

  /** A statement that is left early commits here, which can fail. */
  reset(): void {
    this.connection.check(sqlite.reset(this.pointer));
  }

  /** A change of the schema can change the columns, so they are asked for after a step. */
  describe(fact: 'name' | 'decltype' | 'database_name' | 'table_name' | 'origin_name'): (string | null)[] {
    return Array.from({ length: sqlite.column_count(this.pointer) }, (_, at) =>
      textAt(sqlite[`column_${fact}`](this.pointer, at)),
    );
  }

  columns(): Record<string, unknown>[] {
    const [column, table, database, type] = (
      ['origin_name', 'table_name', 'database_name', 'decltype'] as const
    ).map((fact) => this.describe(fact));
    return this.describe('name').map((name, at) => ({
      name,
      column: column?.[at],
      table: table?.[at],
      database: database?.[at],
      type: type?.[at],
    }));
  }

  row<Shown>(show: (value: Value) => Shown): Shown[] {
    const values: Shown[] = [];
    for (let at = 0, count = sqlite.column_count(this.pointer); at < count; at++)
      values.push(show(readColumn(this.pointer, at)));
    return values;
  }
}

export interface Backup {
  transfer(pages: number): { totalPages: number; remainingPages: number };
  close(): void;
}

/** Closing the backup closes its target. */
export function startBackup(
  source: Connection,
  schema: string,
  target: Connection,
  makeError: MakeError,
  targetSchema = 'main',
): Backup {
  const pointer = borrowing(targetSchema, (to) =>
    borrowing(schema, (from) => sqlite.backup_init(target.pointer, to, source.pointer, from)),
  );
  if (!pointer) {
    const error = target.error();
    target.close();
    throw error;
  }
  const close = source.own(() => (sqlite.backup_finish(pointer), target.close()));
  // Its source closes it, before or after the other connections.
  openConnections.delete(target);
  return {
    close,
    transfer(pages) {
      if (!source.resources.has(close)) throw new TypeError('The database connection is not open');
      const code = sqlite.backup_step(pointer, pages);
      if (![OK, DONE, BUSY, LOCKED].includes(code & 0xff))
        throw makeError(code, textAt(sqlite.errstr(code)) ?? '');
      return {
        totalPages: sqlite.backup_pagecount(pointer),
        remainingPages: sqlite.backup_remaining(pointer),
      };
    },
  };
}
