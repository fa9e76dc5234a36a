import { diffArrays } from 'diff';
import type { InspectOptions } from 'node:util';
import { inspect } from '../inspect.ts';

export interface Failure {
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  message?: string;
  /** Frames from this function up are left out of the stack. */
  stackStartFn?: (...args: never[]) => unknown;
}

const HEADINGS: Record<string, string> = {
  strictEqual: 'Expected values to be strictly equal:',
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  deepEqual: 'Expected values to be loosely deep-equal:',
  notDeepEqual: 'Expected "actual" not to be loosely deep-equal to:',
};

const ONE_LINE_CHARACTERS = 12;
const CONTEXT_LINES = 3;
const MAX_DIFF_LINES = 80;

export class AssertionError extends Error {
  declare generatedMessage: boolean;

  constructor(failure: Failure) {
    const { actual, expected, operator, message, stackStartFn } = failure;
    super(message ?? describe(failure));
    Object.assign(this, {
      generatedMessage: message === undefined,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
    });
    // The first line of the stack is fixed while the name holds the code.
    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    Error.captureStackTrace?.(this, stackStartFn ?? AssertionError);
    void this.stack;
    this.name = 'AssertionError';
  }

  override toString(): string {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }

  /** The message shows both values in full already. */
  [inspect.custom](_depth: number, options: InspectOptions): string {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

function show(value: unknown): string {
  const whole = { depth: 1000, maxArrayLength: Infinity, customInspect: false, getters: true };
  if (!(value instanceof Error)) return inspect(value, { ...whole, compact: false, sorted: true });
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value) as Error;
  Object.defineProperty(copy, 'message', { value: value.message });
  return inspect(copy, { ...whole, compact: false, sorted: true });
}

function describe({ actual, expected, operator = '' }: Failure): string {
  const [left, right] = [show(actual), show(expected)];
  const heading = HEADINGS[operator];
  const isReference = (value: unknown): boolean => Object(value) === value;
  if (!heading) return `${left} ${operator} ${right}`;
  if (operator === 'deepEqual') return `${heading}\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
  if (operator === 'notStrictEqual' && isReference(actual)) {
    return `Expected "actual" not to be reference-equal to "expected":${left.length > 5 ? '\n\n' : ' '}${left}${left.includes('\n') ? '\n' : ''}`;
  }
  if (operator.startsWith('not'))
    return `${heading}${left.length > 5 ? '\n\n' : ' '}${left}${left.includes('\n') ? '\n' : ''}`;
  if (left === right) return `Values have same structure but are not reference-equal:\n\n${left}\n`;

  const plain = !isReference(actual) && !isReference(expected) && (actual !== 0 || expected !== 0);
  if (plain && left.length + right.length <= ONE_LINE_CHARACTERS)
    return `${heading}\n\n${left} !== ${right}\n`;
  const byReference = operator === 'strictEqual' && isReference(actual) && isReference(expected);
  return `${byReference ? 'Expected "actual" to be reference-equal to "expected":' : heading}\n${lineDiff(left, right)}`;
}

function lineDiff(actual: string, expected: string): string {
  const [left, right] = [actual.split('\n'), expected.split('\n')];
  const comparator = (a: string, b: string): boolean => a === b || a === `${b},` || `${a},` === b;
  const parts = diffArrays(left, right, { comparator, maxEditLength: 2000 }) ?? [
    { value: left, removed: true, added: false },
    { value: right, removed: false, added: true },
  ];
  let skipped = false;
  const lines = parts.flatMap(({ value, added, removed }) => {
    const marked = value.map((line) => `${removed ? '+' : added ? '-' : ' '} ${line}`);
    if (added || removed || marked.length <= CONTEXT_LINES * 2 + 1) return marked;
    skipped = true;
    return [...marked.slice(0, CONTEXT_LINES), '...', ...marked.slice(-CONTEXT_LINES)];
  });
  if (lines.length > MAX_DIFF_LINES) lines.splice(MAX_DIFF_LINES, Infinity, '...');
  return `+ actual - expected${skipped ? ' ... Lines skipped' : ''}\n\n${lines.join('\n')}${caret(actual, expected)}\n`;
}

/** Points at the first character that differs between two short lines. */
function caret(actual: string, expected: string): string {
  if ((actual + expected).includes('\n') || actual.length + expected.length >= 80) return '';
  const at = actual.split('').findIndex((char, index) => char !== expected[index]);
  const first = at < 0 ? actual.length : at;
  return first > 2 ? `\n  ${' '.repeat(first)}^` : '';
}
