/** A program's own SQL functions. */
import type { Connection } from './connection.ts';
import { borrowing, ERROR, pointerTo, sqlite } from './engine.ts';
import { readArguments, writeValue, type Value } from './values.ts';

type Callable = (...args: unknown[]) => unknown;

/** How a client shows SQLite's values to the program, and takes its results. */
export interface Conversion {
  show(value: Value): unknown;
  take(result: unknown): Value;
}

export interface Declaration extends Conversion {
  name: string;
  /** -1 for any number. */
  argumentCount: number;
  deterministic?: boolean;
  directOnly?: boolean;
}

export interface Aggregate {
  start: unknown;
  step: Callable;
  inverse?: Callable | null;
  result?: Callable | null;
}

interface Definition extends Declaration, Partial<Aggregate> {
  connection: Connection;
  call?: Callable;
}

const UTF8 = 1;
const DETERMINISTIC = 0x800;
const DIRECT_ONLY = 0x80000;

const definitions = new Map<number, Definition>();
/** By the pointer that SQLite keeps for each group of rows. */
const accumulators = new Map<number, unknown>();
let lastId = 0;

function callback(
  parameters: string,
  run: (definition: Definition, context: number, args: unknown[]) => void,
): number {
  function called(context: number, count = 0, pointers = 0): void {
    const definition = definitions.get(sqlite.user_data(context)) as Definition;
    const failed = definition.connection.guard(
      ERROR,
      () => void run(definition, context, readArguments(count, pointers).map(definition.show)),
    );
    if (failed) borrowing('', (message) => sqlite.result_error(context, message, 0));
  }
  return pointerTo(called, parameters, '');
}

function groupOf({ start }: Definition, context: number): number {
  const group = sqlite.aggregate_context(context, 1);
  if (!accumulators.has(group)) accumulators.set(group, typeof start === 'function' ? start() : start);
  return group;
}

const accumulate = (how: 'step' | 'inverse'): number =>
  callback('iii', (definition, context, args) => {
    const group = groupOf(definition, context);
    const next = definition[how]?.(accumulators.get(group), ...args);
    if (next !== undefined) accumulators.set(group, next);
  });

const report = (isLast: boolean): number =>
  callback('i', (definition, context) => {
    const group = groupOf(definition, context);
    const total = accumulators.get(group);
    if (isLast) accumulators.delete(group);
    if (!definition.connection.thrown)
      writeValue('result', definition.take(definition.result ? definition.result(total) : total), context);
  });

const CALL = callback('iii', ({ call, take }, context, args) =>
  writeValue('result', take(call?.(...args)), context),
);
const [STEP, INVERSE, VALUE, FINAL] = [
  accumulate('step'),
  accumulate('inverse'),
  report(false),
  report(true),
];
const FORGET = pointerTo((id: number) => definitions.delete(id), 'i', '');

export function defineFunction(
  connection: Connection,
  declaration: Declaration,
  body: Callable | Aggregate,
): void {
  const { name, argumentCount, deterministic, directOnly } = declaration;
  const flags = UTF8 | (deterministic ? DETERMINISTIC : 0) | (directOnly ? DIRECT_ONLY : 0);
  definitions.set(++lastId, {
    ...declaration,
    connection,
    ...(typeof body === 'function' ? { call: body } : body),
  });
  const code = borrowing(name, (text) => {
    const head = [connection.pointer, text, argumentCount, flags, lastId];
    if (typeof body === 'function') return sqlite.create_function_v2(...head, CALL, 0, 0, FORGET);
    return sqlite.create_window_function(
      ...head,
      STEP,
      FINAL,
      ...(body.inverse ? [VALUE, INVERSE] : [0, 0]),
      FORGET,
    );
  });
  connection.check(code);
}
