/** The globals that Node has too. Every other one of the worker's is removed. */
const SHARED_WITH_NODE = `globalThis undefined NaN Infinity eval isFinite isNaN parseFloat parseInt decodeURI
  decodeURIComponent encodeURI encodeURIComponent escape unescape Object Function Array Number Boolean String
  Symbol BigInt Date RegExp Promise Proxy Reflect JSON Math Intl Atomics WebAssembly Map Set WeakMap WeakSet
  WeakRef FinalizationRegistry Iterator Error AggregateError EvalError RangeError ReferenceError SyntaxError
  TypeError URIError ArrayBuffer SharedArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array
  Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array AbortController
  AbortSignal Blob File CustomEvent DOMException Event EventTarget FormData Headers Request Response
  MessageChannel MessageEvent MessagePort URL URLSearchParams TextDecoder TextEncoder TextDecoderStream
  TextEncoderStream CompressionStream DecompressionStream ReadableStream ReadableStreamDefaultReader
  ReadableStreamDefaultController ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableByteStreamController
  WritableStream WritableStreamDefaultWriter WritableStreamDefaultController TransformStream
  TransformStreamDefaultController ByteLengthQueuingStrategy CountQueuingStrategy PerformanceObserver
  PerformanceEntry PerformanceMark PerformanceMeasure atob btoa structuredClone performance Performance
  PerformanceObserverEntryList PerformanceResourceTiming Float16Array SuppressedError DisposableStack
  AsyncDisposableStack URLPattern BroadcastChannel CloseEvent Crypto CryptoKey SubtleCrypto`.split(/\s+/);

/** Read before the browser's `navigator` is removed. */
const cores = globalThis.navigator?.hardwareConcurrency ?? 1;

interface Snapshot {
  target: object;
  prototype: object | null;
  keys: PropertyKey[];
  descriptors: PropertyDescriptor[];
}

// A program may replace these too.
const { ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty, getPrototypeOf, isExtensible } =
  Reflect;
const { is } = Object;

/** The worker's one set of globals, made to look like Node's and lent to one process after another. */
export class Realm {
  /** A process made a change that cannot be undone, such as freezing a prototype. */
  spoiled = false;
  readonly #clean: Snapshot[];
  /** How many processes, one inside the other, are using it. */
  depth = 0;
  readonly cores = cores;

  constructor() {
    hideBrowser();
    keepGlobalsRemovable();
    this.#clean = snapshot();
  }

  /** Returns a function that undoes, each time it is called, what has happened from now on to objects like Math. */
  markBuiltIns(): () => void {
    const marked = snapshot(
      this.#clean.filter(({ target }) => target !== globalThis && !isOfPromises(target)),
    );
    return () => void restore(marked);
  }

  /** Returns the function that undoes whatever happens to the globals from now on. */
  enter(): () => void {
    // A process inside `execSync` starts clean, and its caller gets its own globals back.
    const outer = this.depth++ > 0 ? snapshot(this.#clean) : undefined;
    if (outer) restore(this.#clean);
    return () => {
      this.depth--;
      if (!restore(outer ?? this.#clean)) this.spoiled = true;
    };
  }
}

/** AsyncLocalStorage changes these for the whole process. */
const isOfPromises = (target: object): boolean => target === Promise || target === Promise.prototype;

function hideBrowser(): void {
  const scope = globalThis as Record<string, unknown>;
  const kept = SHARED_WITH_NODE.filter((name) => name in scope).map((name) => [name, scope[name]] as const);
  const isNodes = new Set(SHARED_WITH_NODE);
  for (let level: object = scope; level !== EventTarget.prototype; level = getPrototypeOf(level) as object) {
    for (const key of ownKeys(level))
      if (level !== scope || !isNodes.has(key as string)) deleteProperty(level, key);
  }
  for (const [name, value] of kept) {
    if (!Object.hasOwn(scope, name))
      defineProperty(scope, name, { value, writable: true, configurable: true });
  }
  // The browser's refuse any `this` but its own global object, and Node's do not.
  for (const name of ['atob', 'btoa', 'structuredClone'])
    scope[name] = Object.defineProperty((scope[name] as () => unknown).bind(scope), 'name', { value: name });
  // Inherited from EventTarget, whose prototype programs need as it is.
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) {
    defineProperty(scope, name, { value: undefined, writable: true, configurable: true });
  }
}

/** Vitest, Jest and undici each add a global that cannot be deleted, which would cost the next run its warm worker. */
function keepGlobalsRemovable(): void {
  const scope = globalThis;
  const define = Object.defineProperty;
  Object.defineProperty = function defineProperty(target, key, descriptor) {
    const isNewGlobal = (target as unknown) === scope && !getOwnPropertyDescriptor(scope, key);
    return define(target, key, isNewGlobal ? { ...descriptor, configurable: true } : descriptor);
  };
}

function snapshot(like?: Snapshot[]): Snapshot[] {
  return (like?.map(({ target }) => target) ?? sharedObjects()).map((target) => {
    const keys = ownKeys(target);
    const descriptors = keys.map((key) => getOwnPropertyDescriptor(target, key) as PropertyDescriptor);
    return { target, prototype: getPrototypeOf(target), keys, descriptors };
  });
}

/** The global object, what is on it, and their prototypes. */
function sharedObjects(): object[] {
  const generator = getPrototypeOf(function* () {}) as { prototype: object };
  const found = new Set<object>([
    generator.prototype,
    getPrototypeOf((0, eval)('async()=>{}')) as object,
    ...[[], new Map(), new Set()].map((each) => getPrototypeOf(each.values()) as object),
  ]);
  for (const name of SHARED_WITH_NODE) {
    const value = (globalThis as Record<string, unknown>)[name];
    if (Object(value) === value) found.add(value as object);
  }
  for (const object of found) {
    const inherited = getPrototypeOf(object);
    const own = getOwnPropertyDescriptor(object, 'prototype')?.value as object | undefined;
    if (inherited) found.add(inherited);
    if (own) found.add(own);
  }
  return [...found];
}

/** Written with plain loops, since the methods of Array may be among the things to be restored. */
function restore(snapshots: Snapshot[]): boolean {
  let whole = true;
  for (let at = 0; at < snapshots.length; at++) {
    const { target, prototype, keys, descriptors } = snapshots[at] as Snapshot;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as PropertyKey;
      const wanted = descriptors[index] as PropertyDescriptor;
      if (!same(wanted, getOwnPropertyDescriptor(target, key)) && !defineProperty(target, key, wanted))
        whole = false;
    }
    const present = ownKeys(target);
    for (let index = 0; present.length > keys.length && index < present.length; index++) {
      const key = present[index] as PropertyKey;
      if (!keys.includes(key) && !deleteProperty(target, key)) whole = false;
    }
    if (!isExtensible(target) || getPrototypeOf(target) !== prototype) whole = false;
  }
  return whole;
}

function same(a: PropertyDescriptor, b: PropertyDescriptor | undefined): boolean {
  if (!b || !is(a.value, b.value) || a.get !== b.get || a.set !== b.set) return false;
  return a.writable === b.writable && a.enumerable === b.enumerable && a.configurable === b.configurable;
}
