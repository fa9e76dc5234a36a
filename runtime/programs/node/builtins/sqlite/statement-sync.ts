import { codedError } from '../../errors.ts';
import type { Statement } from './connection.ts';
import { sqlite, textAt } from './engine.ts';
import { fits64Bits, storable, type Value } from './values.ts';

export interface StatementOptions {
  readBigInts?: boolean;
  returnArrays?: boolean;
  allowBareNamedParameters?: boolean;
  allowUnknownNamedParameters?: boolean;
}

export const invalidState = (message: string): Error => codedError(Error, 'ERR_INVALID_STATE', message);

export const shower = (bigInts?: boolean) => (value: Value) => {
  if (typeof value !== 'bigint' || bigInts) return value;
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw codedError(
    RangeError,
    'ERR_OUT_OF_RANGE',
    `Value is too large to be represented as a JavaScript number: ${value}`,
  );
};

const bare = <Fields extends object>(fields: Fields): Fields => Object.setPrototypeOf(fields, null);

export class StatementSync {
  readonly #prepared?: Statement;
  readonly #options: StatementOptions;

  constructor(statement: Statement | undefined, options: StatementOptions) {
    this.#prepared = statement;
    this.#options = { allowBareNamedParameters: true, ...options };
  }

  get sourceSQL(): string | null {
    return textAt(sqlite.sql(this.#statement.pointer));
  }

  get expandedSQL(): string {
    return this.#statement.expandedSql;
  }

  run(...args: unknown[]): object {
    const statement = this.#bind(args);
    statement.step();
    statement.reset();
    const { pointer } = statement.connection;
    const show = this.#options.readBigInts ? BigInt : Number;
    return {
      changes: show(sqlite.changes64(pointer)),
      lastInsertRowid: show(sqlite.last_insert_rowid(pointer)),
    };
  }

  get(...args: unknown[]): unknown {
    const [row] = this.iterate(...args);
    return row;
  }

  all(...args: unknown[]): unknown[] {
    return [...this.iterate(...args)];
  }

  iterate(...args: unknown[]): IterableIterator<unknown> {
    this.#bind(args);
    return this.#rows();
  }

  columns(): object[] {
    return this.#statement
      .columns()
      .map(({ name, column, table, database, type }) => bare({ column, database, name, table, type }));
  }

  setAllowBareNamedParameters(on: boolean): void {
    this.#options.allowBareNamedParameters = on;
  }

  setAllowUnknownNamedParameters(on: boolean): void {
    this.#options.allowUnknownNamedParameters = on;
  }

  setReadBigInts(on: boolean): void {
    this.#options.readBigInts = on;
  }

  setReturnArrays(on: boolean): void {
    this.#options.returnArrays = on;
  }

  get #statement(): Statement {
    if (!this.#prepared?.isOpen) throw invalidState('statement has been finalized');
    return this.#prepared;
  }

  *#rows(): IterableIterator<unknown> {
    const show = shower(this.#options.readBigInts);
    try {
      for (let names: (string | null)[] | undefined; this.#statement.step();) {
        const values = this.#statement.row(show);
        const row: Record<string, unknown> = Object.create(null);
        (names ??= this.#statement.describe('name')).forEach((name, at) => (row[name ?? ''] = values[at]));
        yield this.#options.returnArrays ? values : row;
      }
    } finally {
      if (this.#prepared?.isOpen) this.#prepared.reset();
    }
  }

  #bind(args: unknown[]): Statement {
    const statement = this.#statement;
    const { parameters, pointer } = statement;
    sqlite.reset(pointer);
    sqlite.clear_bindings(pointer);
    const bind = (index: number, given: unknown): void => {
      const value = storable(given);
      if (value === undefined)
        throw codedError(
          TypeError,
          'ERR_INVALID_ARG_TYPE',
          `Provided value cannot be bound to SQLite parameter ${index + 1}.`,
        );
      if (typeof value === 'bigint' && !fits64Bits(value))
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'BigInt value is too large to bind.');
      statement.bind(index, value);
    };
    const hasNames = Object(args[0]) === args[0] && !ArrayBuffer.isView(args[0]);
    for (const [name, value] of Object.entries(hasNames ? (args.shift() as object) : {})) {
      const { allowBareNamedParameters, allowUnknownNamedParameters } = this.#options;
      const index = parameters.findIndex(
        (each) => each === name || (allowBareNamedParameters && each?.slice(1) === name),
      );
      if (index >= 0) bind(index, value);
      else if (!allowUnknownNamedParameters) throw invalidState(`Unknown named parameter '${name}'`);
    }
    let index = 0;
    for (const value of args) {
      while (/^[^?]/.test(parameters[index] ?? '')) index++;
      bind(index++, value);
    }
    return statement;
  }
}
