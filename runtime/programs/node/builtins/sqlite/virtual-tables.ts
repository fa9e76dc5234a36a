/** Tables whose rows come from a program's generator (https://sqlite.org/vtab.html), as better-sqlite3 offers them. */
import type { Connection } from './connection.ts';
import {
  allocate,
  borrowing,
  bytesAt,
  ERROR,
  heap,
  intAt,
  OK,
  pointerTo,
  setInts,
  sqlite,
  structure,
  textAt,
} from './engine.ts';
import type { Conversion } from './functions.ts';
import { readArguments, writeValue } from './values.ts';

export interface Table extends Conversion {
  declaration: string;
  /** The first columns are hidden, and what a query says they equal is passed to `rows`. */
  parameters: string[];
  directOnly: boolean;
  rows(...args: unknown[]): Iterator<unknown[]>;
}

interface Node {
  connection: Connection;
  make?(...args: unknown[]): Table;
  table?: Table;
  rows?: Iterator<unknown[]>;
  row?: unknown[];
  rowId: bigint;
}

const EQUALS = 2;
const CONSTRAINT = 19;
const DIRECT_ONLY = 3;
/** Offsets in `sqlite3_index_info`, and the sizes of its two kinds of entry. */
const INFO = {
  count: 0,
  constraints: 4,
  usages: 16,
  chosen: 20,
  cost: 40,
  constraintBytes: 12,
  usageBytes: 8,
};

/** Modules, tables and cursors, by the pointer that SQLite knows each by. */
const nodes = new Map<number, Node>();

function keep(node: Node): number {
  const pointer = allocate(12);
  setInts(pointer, 0, 0, 0);
  nodes.set(pointer, node);
  return pointer;
}

const forget = (pointer: number): number => (nodes.delete(pointer), sqlite.free(pointer), OK);

function method(
  parameters: string,
  run: (node: Node & { table: Table }, ...args: never[]) => unknown,
): number {
  return pointerTo((pointer: number, ...args: never[]) => {
    const node = nodes.get(pointer) as Node & { table: Table };
    return node.connection.guard(ERROR, () => run(node, ...args));
  }, `i${parameters}`);
}

function connect(database: number, module: number, count: number, texts: number, out: number): number {
  const node = nodes.get(module) as Node;
  return node.connection.guard(ERROR, () => {
    const table = node.make?.(
      ...Array.from({ length: count }, (_, at) => textAt(intAt(texts + 4 * at))),
    ) as Table;
    if (table.directOnly) sqlite._wasm_vtab_config(database, DIRECT_ONLY, 0);
    const code = borrowing(table.declaration, (sql) => sqlite.declare_vtab(database, sql));
    if (code === OK) setInts(out, keep({ ...node, table }));
    return code;
  });
}

/** Asks for each parameter that the query gives, in order, and notes which as the bits of a number. */
function plan({ table }: { table: Table }, info: number): number {
  let [given, count] = [0, 0];
  for (const [column, name] of table.parameters.entries()) {
    for (let at = 0; at < intAt(info + INFO.count); at++) {
      const constraint = intAt(info + INFO.constraints) + at * INFO.constraintBytes;
      const [operator, isUsable] = bytesAt(constraint + 4, 2);
      if (intAt(constraint) !== column || given & (1 << column)) continue;
      if (operator !== EQUALS)
        throw new TypeError(`virtual table parameter "${name}" can only be constrained by the '=' operator`);
      if (!isUsable) return CONSTRAINT;
      setInts(intAt(info + INFO.usages) + at * INFO.usageBytes, ++count, 1);
      given |= 1 << column;
    }
  }
  setInts(info + INFO.chosen, given);
  heap().setFloat64(info + INFO.cost, 1e9 / (count + 1), true);
  return OK;
}

function advance(cursor: Node): void {
  cursor.row = cursor.rows?.next().value;
  cursor.rowId++;
}

const CONNECT = pointerTo(connect, 'iiiiii');
const FORGET = pointerTo(forget, 'i');
const methods = {
  connect: CONNECT,
  plan: method('i', plan),
  disconnect: FORGET,
  destroy: FORGET,
  open: method('i', (table, out: number) => setInts(out, keep({ ...table }))),
  close: FORGET,
  filter: method('iiii', (cursor, given: number, _text: number, count: number, pointers: number) => {
    const values = readArguments(count, pointers);
    const args = values.includes(null)
      ? undefined
      : cursor.table.parameters.map((_, at) =>
          given & (1 << at) ? cursor.table.show(values.shift() ?? null) : undefined,
        );
    advance(Object.assign(cursor, { rows: args && cursor.table.rows(...args), rowId: 0n }));
  }),
  next: method('', advance),
  isOver: method('', ({ row }) => Number(!row)),
  column: method(
    'ii',
    ({ table, row }, context: number, at: number) =>
      void writeValue('result', table.take(row?.[at]), context),
  ),
  rowId: method('i', ({ rowId }, out: number) => heap().setBigInt64(out, rowId, true)),
};
const UNUSED = Array<number>(7).fill(0);
/** A module that cannot create tables is itself the only one. A second pointer keeps the other kind from being both. */
const EPONYMOUS = structure(1, 0, ...Object.values(methods), ...UNUSED);
const CREATING = structure(1, pointerTo(connect, 'iiiiii'), ...Object.values(methods), ...UNUSED);
const FORGET_MODULE = pointerTo(forget, 'i', '');

export function defineTables(
  connection: Connection,
  name: string,
  isEponymous: boolean,
  make: (...args: unknown[]) => Table,
): void {
  const module = keep({ connection, make, rowId: 0n });
  connection.check(
    borrowing(name, (text) =>
      sqlite.create_module_v2(
        connection.pointer,
        text,
        isEponymous ? EPONYMOUS : CREATING,
        module,
        FORGET_MODULE,
      ),
    ),
  );
}
