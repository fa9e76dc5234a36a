import { codedError, invalidType, named, requireFunction, unavailable } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { fileURLToPath } from '../url.ts';
import { applyChangeset, Session, type ApplyOptions } from './changesets.ts';
import { CONFIG, startBackup, type Connect, type Connection, type MakeError } from './connection.ts';
import { borrowing, pointerTo, sqlite, textAt } from './engine.ts';
import { defineFunction, type Aggregate, type Declaration } from './functions.ts';
import { invalidState, shower, StatementSync, type StatementOptions } from './statement-sync.ts';
import { storable } from './values.ts';
import { OPEN } from './vfs.ts';

interface Options extends StatementOptions {
  open?: boolean;
  readOnly?: boolean;
  timeout?: number;
  defensive?: boolean;
  enableForeignKeyConstraints?: boolean;
  enableDoubleQuotedStringLiterals?: boolean;
}

interface FunctionOptions {
  deterministic?: boolean;
  directOnly?: boolean;
  useBigIntArguments?: boolean;
  varargs?: boolean;
}

interface BackupOptions {
  source?: string;
  target?: string;
  rate?: number;
  progress?: Callback;
}

/** Each list counts up from 0. */
const NUMBERED = [
  'CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT',
  '- CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT CHANGESET_FOREIGN_KEY',
  'OK DENY IGNORE',
  `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW
    CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER
    DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE
    REINDEX ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`,
];
const constants = Object.fromEntries(
  NUMBERED.flatMap((list) =>
    list.split(/\s+/).flatMap((name, value) => (name === '-' ? [] : [[`SQLITE_${name}`, value]])),
  ),
);
const DENY = 1;
const CONNECTION = Symbol('connection');

const makeError: MakeError = (errcode, message) =>
  Object.assign(new Error(message), {
    code: 'ERR_SQLITE_ERROR',
    errcode,
    errstr: textAt(sqlite.errstr(errcode)),
  });

function pathOf(given: unknown): string {
  if (typeof given === 'string' || ArrayBuffer.isView(given)) return String(given);
  if (Object(given).href) return fileURLToPath(given as URL);
  throw codedError(
    TypeError,
    'ERR_INVALID_ARG_TYPE',
    'The "path" argument must be a string, Uint8Array, or URL without null bytes.',
  );
}

function sqlOf(given: unknown): string {
  if (typeof given !== 'string')
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "sql" argument must be a string.');
  return given;
}

function declare(
  name: string,
  argumentCount: number,
  { varargs, useBigIntArguments, deterministic, directOnly }: FunctionOptions,
): Declaration {
  const take: Declaration['take'] = (result) => {
    const value = storable(result ?? null);
    if (value === undefined)
      throw makeError(1, 'Returned JavaScript value cannot be converted to a SQLite value');
    return value;
  };
  return {
    name,
    argumentCount: varargs ? -1 : argumentCount,
    deterministic,
    directOnly,
    take,
    show: shower(useBigIntArguments),
  };
}

/** Statements that are written as tagged templates, of which the last few stay prepared. */
function createTagStore(db: { prepare(sql: string): StatementSync }, capacity: number): object {
  const cache = new Map<string, StatementSync>();
  const tag =
    (method: 'run' | 'get' | 'all' | 'iterate') =>
    (strings: string[], ...values: unknown[]) => {
      const sql = strings.join('?');
      const statement = cache.get(sql) ?? db.prepare(sql);
      cache.delete(sql);
      if (cache.set(sql, statement).size > capacity) cache.delete(cache.keys().next().value ?? '');
      return statement[method](...values);
    };
  const store = {
    db,
    capacity,
    run: tag('run'),
    get: tag('get'),
    all: tag('all'),
    iterate: tag('iterate'),
    clear: () => cache.clear(),
  };
  return Object.defineProperty(store, 'size', { get: () => cache.size });
}

export function createNodeSqlite(connect: Connect, nextTurn: () => Promise<unknown>): object {
  class DatabaseSync {
    readonly #path: string;
    readonly #options: Options;
    #connection?: Connection;

    constructor(path: unknown, options: Options = {}) {
      if (typeof options !== 'object') throw invalidType('options', 'of type object', options);
      this.#path = pathOf(path);
      this.#options = options;
      if (options.open !== false) this.open();
    }

    get [CONNECTION](): Connection {
      if (!this.#connection?.pointer) throw invalidState('database is not open');
      return this.#connection;
    }

    get isOpen(): boolean {
      return Boolean(this.#connection?.pointer);
    }

    get isTransaction(): boolean {
      return this[CONNECTION].inTransaction;
    }

    open(): void {
      if (this.isOpen) throw invalidState('database is already open');
      const {
        readOnly,
        timeout = 0,
        defensive = true,
        enableForeignKeyConstraints = true,
        enableDoubleQuotedStringLiterals = false,
      } = this.#options;
      const flags = OPEN.uri | (readOnly ? OPEN.readOnly : OPEN.readWrite | OPEN.create);
      const connection = (this.#connection = connect(this.#path, flags, timeout, makeError));
      connection.configure(CONFIG.foreignKeys, enableForeignKeyConstraints);
      connection.configure(CONFIG.quotedStringsInDml, enableDoubleQuotedStringLiterals);
      connection.configure(CONFIG.quotedStringsInDdl, enableDoubleQuotedStringLiterals);
      this.enableDefensive(defensive);
    }

    close(): void {
      this[CONNECTION].close();
    }

    [Symbol.dispose](): void {
      if (this.isOpen) this.close();
    }

    exec(sql: string): void {
      this[CONNECTION].exec(sqlOf(sql));
    }

    prepare(sql: string, options?: StatementOptions): StatementSync {
      return new StatementSync(this[CONNECTION].prepare(sqlOf(sql))[0], { ...this.#options, ...options });
    }

    function(name: string, ...rest: unknown[]): void {
      const body = rest.pop();
      requireFunction('function', body);
      defineFunction(this[CONNECTION], declare(name, body.length, rest[0] ?? {}), body);
    }

    aggregate(name: string, options: Aggregate & FunctionOptions): void {
      const { start, step, inverse, result } = options;
      requireFunction('options.step', step);
      defineFunction(this[CONNECTION], declare(name, Math.max(step.length - 1, 0), options), {
        start,
        step,
        inverse,
        result,
      });
    }

    location(schema = 'main'): string | null {
      return borrowing(schema, (name) => textAt(sqlite.db_filename(this[CONNECTION].pointer, name))) || null;
    }

    serialize(schema = 'main'): Uint8Array {
      return this[CONNECTION].serialize(schema);
    }

    deserialize(bytes: Uint8Array, { dbName = 'main' } = {}): void {
      this[CONNECTION].deserialize(dbName, bytes);
    }

    createTagStore(capacity = 1000): object {
      return createTagStore(this, capacity);
    }

    createSession(options?: object): Session {
      return new Session(this[CONNECTION], options);
    }

    applyChangeset(bytes: Uint8Array, options?: ApplyOptions): boolean {
      return applyChangeset(this[CONNECTION], bytes, options);
    }

    setAuthorizer(authorize: Callback | null): void {
      const connection = this[CONNECTION];
      const ask = (_: number, action: number, ...texts: number[]): number =>
        connection.guard(DENY, () => Number(authorize?.(action, ...texts.map(textAt))));
      sqlite.set_authorizer(connection.pointer, authorize ? pointerTo(ask, 'iiiiii') : 0, 0);
    }

    enableDefensive(on: boolean): void {
      this[CONNECTION].configure(CONFIG.defensive, on);
    }

    enableLoadExtension(): void {}

    loadExtension(): never {
      throw unavailable('A native SQLite extension');
    }
  }

  async function backup(
    database: DatabaseSync,
    path: unknown,
    { source = 'main', target, rate = 100, progress }: BackupOptions = {},
  ): Promise<number> {
    const copy = startBackup(
      database[CONNECTION],
      source,
      connect(pathOf(path), OPEN.uri | OPEN.readWrite | OPEN.create, 0, makeError),
      makeError,
      target,
    );
    try {
      for (;;) {
        await nextTurn();
        const pages = copy.transfer(rate);
        if (pages.remainingPages === 0) return pages.totalPages;
        progress?.(pages);
      }
    } finally {
      copy.close();
    }
  }

  return { ...named({ DatabaseSync, StatementSync, Session }), constants, backup };
}
