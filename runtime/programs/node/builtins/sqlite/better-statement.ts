import { asBuffer } from '../buffer.ts';
import type { Statement } from './connection.ts';
import { sqlite } from './engine.ts';
import { fits64Bits, storable, type Value } from './values.ts';

/** What better-sqlite3's statements need of their database. */
export interface Owner {
  safeIntegers: boolean;
  iterators: number;
  log(statement: Statement): void;
  /** Throws unless the database is open and idle, and is busy until `action` returns. */
  use<Result>(mutates: boolean, action: () => Result): Result;
}

type Shape = 'object' | 'pluck' | 'expand' | 'raw';

export const shower = (safeIntegers: boolean) => (value: Value) => {
  if (typeof value === 'bigint') return safeIntegers ? value : Number(value);
  return value instanceof Uint8Array ? asBuffer(value) : value;
};

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value)
  );
}

function bindAll(statement: Statement, args: unknown[]): void {
  const { parameters } = statement;
  const [objects, values] = [args.filter(isPlainObject), args.filter((arg) => !isPlainObject(arg)).flat()];
  const [byName] = objects;
  if (objects.length > 1) throw new TypeError('You cannot specify named parameters in two different objects');
  const anonymous = parameters.filter((name) => name === null).length;
  if (values.length > anonymous) throw new RangeError('Too many parameter values were provided');
  if (anonymous < parameters.length && !byName) throw new TypeError('Missing named parameters');
  if (values.length < anonymous) throw new RangeError('Too few parameter values were provided');
  let next = 0;
  parameters.forEach((prefixed, index) => {
    const name = prefixed?.slice(1);
    if (name && !Object.hasOwn(byName ?? {}, name)) throw new RangeError(`Missing named parameter "${name}"`);
    const value = storable((name ? byName?.[name] : values[next++]) ?? null);
    if (value === undefined)
      throw new TypeError('SQLite3 can only bind numbers, strings, bigints, buffers, and null');
    if (typeof value === 'bigint' && !fits64Bits(value))
      throw new RangeError('The bound string, buffer, or bigint is too big');
    statement.bind(index, value);
  });
}

export class BetterStatement {
  declare readonly reader: boolean;
  declare readonly source: string;
  readonly #owner: Owner;
  readonly #statement: Statement;
  #safeIntegers: boolean;
  #shape: Shape = 'object';
  #isBound: boolean;
  #isIterating = false;

  constructor(
    owner: Owner,
    statement: Statement,
    facts: { reader: boolean; source: string; database: object },
    isBound: boolean,
  ) {
    this.#owner = owner;
    this.#statement = statement;
    this.#safeIntegers = owner.safeIntegers;
    this.#isBound = isBound;
    const { reader, ...rest } = facts;
    Object.assign(this, { reader, readonly: sqlite.stmt_readonly(statement.pointer) !== 0, ...rest });
    Object.defineProperty(this, 'busy', { get: () => this.#isIterating, enumerable: true });
  }

  run(...args: unknown[]): object {
    return this.#execute(args, true, (statement) => {
      const { pointer } = statement.connection;
      const before = sqlite.total_changes64(pointer);
      statement.step();
      statement.reset();
      const changes = sqlite.total_changes64(pointer) === before ? 0 : Number(sqlite.changes64(pointer));
      return { changes, lastInsertRowid: shower(this.#safeIntegers)(sqlite.last_insert_rowid(pointer)) };
    });
  }

  get(...args: unknown[]): unknown {
    return this.#execute(args, false, (statement) => {
      const row = statement.step() ? this.#rowReader()() : undefined;
      statement.reset();
      return row;
    });
  }

  all(...args: unknown[]): unknown[] {
    return this.#execute(args, false, (statement) => {
      const rows: unknown[] = [];
      for (let read; statement.step();) rows.push((read ??= this.#rowReader())());
      statement.reset();
      return rows;
    });
  }

  iterate(...args: unknown[]): IterableIterator<unknown> {
    const [owner, statement] = [this.#owner, this.#statement];
    this.#execute(args, false, () => owner.iterators++);
    let isOpen = (this.#isIterating = true);
    let read: (() => unknown) | undefined;
    const finish = (): IteratorResult<unknown> => {
      if (isOpen) {
        isOpen = this.#isIterating = false;
        owner.iterators--;
        statement.reset();
      }
      return { value: undefined, done: true };
    };
    const next = (): IteratorResult<unknown> => {
      try {
        return statement.step() ? { value: (read ??= this.#rowReader())(), done: false } : finish();
      } catch (error) {
        finish();
        throw error;
      }
    };
    const iterator = {
      statement: this,
      next: () => (isOpen ? owner.use(false, next) : finish()),
      return: finish,
      [Symbol.iterator]: () => iterator,
    };
    return iterator;
  }

  bind(...args: unknown[]): this {
    if (this.#isBound) throw new TypeError('The bind() method can only be invoked once per statement object');
    this.#owner.use(false, () => bindAll(this.#idle(), args));
    this.#isBound = true;
    return this;
  }

  pluck(on = true): this {
    return this.#setShape('pluck', on);
  }

  expand(on = true): this {
    return this.#setShape('expand', on);
  }

  raw(on = true): this {
    return this.#setShape('raw', on);
  }

  safeIntegers(on = true): this {
    this.#safeIntegers = on;
    return this;
  }

  columns(): object[] {
    this.#requireReader('columns');
    return this.#owner.use(false, () => this.#statement.columns());
  }

  toString(): string {
    return this.#isBound && this.#statement.isOpen ? this.#statement.expandedSql : this.source;
  }

  #idle(): Statement {
    if (this.#isIterating) throw new TypeError('This statement is busy executing a query');
    return this.#statement;
  }

  #requireReader(method: string): void {
    if (!this.reader) throw new TypeError(`The ${method}() method is only for statements that return data`);
  }

  #setShape(shape: Shape, on: boolean): this {
    this.#requireReader(shape);
    this.#idle();
    if (on || this.#shape === shape) this.#shape = on ? shape : 'object';
    return this;
  }

  #execute<Result>(args: unknown[], mutates: boolean, action: (statement: Statement) => Result): Result {
    if (!mutates && !this.reader)
      throw new TypeError('This statement does not return data. Use run() instead');
    const statement = this.#idle();
    return this.#owner.use(mutates, () => {
      if (!this.#isBound) bindAll(statement, args);
      else if (args.length > 0) throw new TypeError('This statement already has bound parameters');
      this.#owner.log(statement);
      return action(statement);
    });
  }

  #rowReader(): () => unknown {
    const statement = this.#statement;
    const show = shower(this.#safeIntegers);
    if (this.#shape === 'raw') return () => statement.row(show);
    if (this.#shape === 'pluck') return () => statement.row(show)[0];
    const names = statement.describe('name') as string[];
    const tables = this.#shape === 'expand' ? statement.describe('table_name') : undefined;
    return () => {
      const row: Record<string, unknown> = {};
      statement.row(show).forEach((value, at) => {
        const holder = tables ? (row[tables[at] ?? '$'] ??= {}) : row;
        Reflect.set(holder, names[at] ?? '', value);
      });
      return row;
    };
  }
}
