/** What better-sqlite3's own JavaScript expects of its C++ addon, from version 7 on. */
import { named, unavailable } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { asBuffer, type Buffer } from '../buffer.ts';
import { BetterStatement, shower, type Owner } from './better-statement.ts';
import {
  CONFIG,
  startBackup,
  type Backup,
  type Connect,
  type Connection,
  type MakeError,
  type Statement,
} from './connection.ts';
import { sqlite } from './engine.ts';
import { defineFunction, type Conversion } from './functions.ts';
import { nameOfCode } from './result-codes.ts';
import { fits64Bits, storable } from './values.ts';
import { OPEN } from './vfs.ts';
import { defineTables, type Table } from './virtual-tables.ts';

type ErrorClass = new (message: string, code: string) => Error;
/** In place of true or false, for integers: as the database has it. */
const AS_DATABASE = 2;
const NO_STATEMENT = /^(?:[\s;]|--.*(?:\n|$)|\/\*(?:(?!\*\/)[^])*(?:\*\/|$))*$/;

named({ Statement: BetterStatement });

export function createAddon(connect: Connect): object {
  let SqliteError: ErrorClass;
  const makeError: MakeError = (code, message) => new SqliteError(message, nameOfCode(code));

  class Database implements Owner {
    safeIntegers = false;
    iterators = 0;
    readonly #connection: Connection;
    readonly #logger: Callback | null;
    #isBusy = false;
    #isUnsafe = false;

    constructor(
      path: string,
      name: unknown,
      memory: boolean,
      readonly: boolean,
      mustExist: boolean,
      timeout: number,
      logger: Callback | null,
      bytes: Buffer | null,
      fd?: number | null,
    ) {
      if (typeof fd === 'number') throw unavailable('Opening a database by its file descriptor');
      const flags = readonly ? OPEN.readOnly : OPEN.readWrite | (mustExist ? 0 : OPEN.create);
      this.#connection = connect(path, flags, timeout, makeError);
      this.#connection.configure(CONFIG.defensive, true);
      if (bytes) this.#connection.deserialize('main', bytes, readonly);
      this.#logger = logger;
      Object.assign(this, { name, memory, readonly });
    }

    get open(): boolean {
      return this.#connection.pointer !== 0;
    }

    get inTransaction(): boolean {
      return this.#connection.inTransaction;
    }

    use<Result>(mutates: boolean, action: () => Result): Result {
      if (!this.open) throw new TypeError('The database connection is not open');
      if (this.#isBusy || (mutates && this.iterators > 0 && !this.#isUnsafe))
        throw new TypeError('This database connection is busy executing a query');
      this.#isBusy = true;
      try {
        return action();
      } finally {
        this.#isBusy = false;
      }
    }

    log(statement: Statement): void {
      this.#logger?.call(undefined, statement.expandedSql);
    }

    prepare(source: string, database: object, isPragma: boolean, isExplain = false): BetterStatement {
      const [statement, rest] = this.use(isPragma, () => this.#connection.prepare(text(source)));
      if (!statement) throw new RangeError('The supplied SQL string contains no statements');
      if (!NO_STATEMENT.test(rest))
        throw new RangeError('The supplied SQL string contains more than one statement');
      const reader = isPragma || sqlite.column_count(statement.pointer) > 0;
      return new BetterStatement(this, statement, { reader, source, database }, isExplain);
    }

    exec(source: string): void {
      this.use(true, () => this.#connection.exec(text(source), (statement) => this.log(statement)));
    }

    function(
      body: Callback,
      name: string,
      argumentCount: number,
      integers: number,
      deterministic: boolean,
      directOnly: boolean,
    ): void {
      const conversion = this.#conversion(integers, `User-defined function ${name}() returned`);
      this.use(true, () =>
        defineFunction(
          this.#connection,
          { name, argumentCount, deterministic, directOnly, ...conversion },
          body,
        ),
      );
    }

    aggregate(
      start: unknown,
      step: Callback,
      inverse: Callback,
      result: Callback,
      ...declaration: [string, number, number, boolean, boolean]
    ): void {
      this.function({ start, step, inverse, result } as never, ...declaration);
    }

    table(
      factory: (...args: unknown[]) => [string, Table['rows'], string[], number, boolean],
      name: string,
      isEponymous: boolean,
    ): void {
      this.use(true, () =>
        defineTables(this.#connection, name, isEponymous, (...args) => {
          const [declaration, rows, parameters, integers, directOnly] = factory(...args);
          return {
            declaration,
            rows,
            parameters,
            directOnly,
            ...this.#conversion(integers, `Virtual table module "${name}" yielded`),
          };
        }),
      );
    }

    backup(_database: object, schema: string, path: string): Backup {
      return this.use(false, () =>
        startBackup(
          this.#connection,
          schema,
          connect(path, OPEN.readWrite | OPEN.create, 0, makeError),
          makeError,
        ),
      );
    }

    serialize(schema: string): Buffer {
      return asBuffer(this.use(true, () => this.#connection.serialize(schema)));
    }

    loadExtension(): never {
      throw unavailable('A native SQLite extension');
    }

    defaultSafeIntegers(on = true): void {
      this.safeIntegers = on;
    }

    unsafeMode(on = true): void {
      this.#isUnsafe = on;
      if (this.open) this.#connection.configure(CONFIG.defensive, !on);
    }

    close(): void {
      this.#isUnsafe = false;
      if (this.open) this.use(true, () => this.#connection.close());
    }

    #conversion(integers: number, who: string): Conversion {
      return {
        show: shower(integers === AS_DATABASE ? this.safeIntegers : Boolean(integers)),
        take(result) {
          const value = storable(result ?? null);
          if (value === undefined) throw new TypeError(`${who} an invalid value`);
          if (typeof value === 'bigint' && !fits64Bits(value))
            throw new RangeError(`${who} a bigint that was too big`);
          return value;
        },
      };
    }
  }

  const initialize = (given: ErrorClass): void => void (SqliteError = given);
  return { Database, Statement: BetterStatement, initialize, setErrorConstructor: initialize };
}

function text(source: unknown): string {
  if (typeof source !== 'string') throw new TypeError('Expected first argument to be a string');
  return source;
}
