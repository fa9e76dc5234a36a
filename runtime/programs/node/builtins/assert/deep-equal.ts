import { types } from '../types.ts';

type Anything = Record<PropertyKey, unknown>;

/** Node's deep equality: strict compares primitives with Object.is, and prototypes too; loose uses `==`. */
export function deepEqual(actual: unknown, expected: unknown, strict: boolean): boolean {
  /** The pairs being compared further up, which a cycle leads back to. */
  const comparing = new Map<object, Set<object>>();

  function equal(a: unknown, b: unknown): boolean {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return !strict && !isObject(a) && !isObject(b) && looselyEqual(a, b);
    if (strict && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (tagOf(a) !== tagOf(b) || Array.isArray(a) !== Array.isArray(b)) return false;

    const partners = comparing.get(a) ?? new Set();
    if (partners.has(b)) return true;
    comparing.set(a, partners.add(b));
    const result = sameInside(a, b) && sameProperties(a, b);
    partners.delete(b);
    return result;
  }

  function sameInside(a: object, b: object): boolean {
    if (Array.isArray(a)) return a.length === (b as unknown[]).length;
    if (a instanceof Error) {
      const fields = ['message', 'name', ...(strict ? ['cause', 'errors'] : [])];
      return b instanceof Error && fields.every((key) => equal(Reflect.get(a, key), Reflect.get(b, key)));
    }
    if (types.isDate(a) || types.isBoxedPrimitive(a)) return Object.is(a.valueOf(), b.valueOf());
    if (a instanceof RegExp) return String(a) === String(b) && a.lastIndex === (b as RegExp).lastIndex;
    if (a instanceof URL || a instanceof URLSearchParams) return String(a) === String(b);
    if (ArrayBuffer.isView(a) || a instanceof ArrayBuffer) {
      const [left, right] = [elementsOf(a), elementsOf(b as ArrayBuffer)];
      return left.length === right.length && left.every((value, at) => equal(value, right[at]));
    }
    if (types.isSet(a) || types.isMap(a)) return sameMembers(a as Set<unknown>, b as Set<unknown>);
    return true;
  }

  /** Order does not count, and keys that are objects must be paired off by trying them. */
  function sameMembers(
    a: Set<unknown> | Map<unknown, unknown>,
    b: Set<unknown> | Map<unknown, unknown>,
  ): boolean {
    if (a.size !== b.size) return false;
    const unpaired = new Map(b.entries());
    for (const [key, value] of a.entries()) {
      if (unpaired.has(key) && equal(value, unpaired.get(key)) && unpaired.delete(key)) continue;
      const match = [...unpaired].find(
        ([other, held]) => equal(key, other) && (a instanceof Set || equal(value, held)),
      );
      if (!match) return false;
      unpaired.delete(match[0]);
    }
    return true;
  }

  function sameProperties(a: object, b: object): boolean {
    const keys = keysOf(a);
    if (keys.length !== keysOf(b).length) return false;
    return keys.every((key) => isEnumerable(b, key) && equal((a as Anything)[key], (b as Anything)[key]));
  }

  function keysOf(value: object): PropertyKey[] {
    const names = Object.keys(value).slice(types.isTypedArray(value) ? (value as Uint8Array).length : 0);
    return strict
      ? [...names, ...Object.getOwnPropertySymbols(value).filter((key) => isEnumerable(value, key))]
      : names;
  }

  return equal(actual, expected);
}

/** Whether all that `expected` holds is in `actual` too, with the items of a list in the same order. */
export function deepIncludes(actual: unknown, expected: unknown, outer: unknown[] = []): boolean {
  if (!isObject(actual) || !isObject(expected)) return Object.is(actual, expected);
  if (tagOf(actual) !== tagOf(expected)) return false;
  if (outer.includes(expected)) return true;
  const includes = (a: unknown, b: unknown): boolean => deepIncludes(a, b, [...outer, expected]);
  if (Symbol.iterator in expected && Symbol.iterator in actual) {
    const left = [...(actual as Iterable<unknown>)];
    const isUnordered = types.isSet(expected) || types.isMap(expected);
    return [...(expected as Iterable<unknown>)].every((item) => {
      const at = left.findIndex((candidate) => includes(candidate, item));
      return at >= 0 && (isUnordered ? left.splice(at, 1) : left.splice(0, at + 1));
    });
  }
  if (!/Object|Error/.test(tagOf(expected))) return deepEqual(actual, expected, true);
  const keys = Reflect.ownKeys(expected).filter((key) => isEnumerable(expected, key));
  if (expected instanceof Error) keys.push('name', ...(expected.message ? ['message'] : []));
  return keys.every(
    (key) => key in actual && includes((actual as Anything)[key], (expected as Anything)[key]),
  );
}

// eslint-disable-next-line eqeqeq -- the loose assertions are defined by it
export const looselyEqual = (a: unknown, b: unknown): boolean => a == b || (a !== a && b !== b);

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const tagOf = (value: object): string => Object.prototype.toString.call(value);
const isEnumerable = (value: object, key: PropertyKey): boolean =>
  Object.prototype.propertyIsEnumerable.call(value, key);

function elementsOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (data instanceof DataView) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return ArrayBuffer.isView(data) ? (data as Uint8Array) : new Uint8Array(data);
}
