import type { ScriptFunction } from '../../compile/compiler.ts';

/** The globals of the language itself. A new context has none of Node's or the web's. */
const BUILT_INS =
  `Object Function Array Number parseFloat parseInt Infinity NaN undefined Boolean String Symbol Date
  Promise RegExp Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError JSON Math Intl
  ArrayBuffer Atomics Uint8Array Int8Array Uint16Array Int16Array Uint32Array Int32Array BigUint64Array BigInt64Array
  Uint8ClampedArray Float16Array Float32Array Float64Array DataView Map BigInt Set Iterator WeakMap WeakSet Proxy
  Reflect FinalizationRegistry WeakRef decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
  isFinite isNaN SuppressedError DisposableStack AsyncDisposableStack SharedArrayBuffer WebAssembly`.split(
    /\s+/,
  );

/** How a context's own `eval` and `Function` get their code run. */
export interface Evaluator {
  run(code: string): unknown;
  compile(body: string, parameters: string[]): ScriptFunction;
}

/**
 * A set of global variables. Code finds them through `with`, since a worker has only one realm. For the same reason
 * Object, Array and the like are the program's own.
 */
export class Context {
  /** What `globalThis` is inside. */
  readonly global: Record<PropertyKey, unknown>;
  /** What `with` is given. */
  readonly scope: object;
  /** The `let`, `const` and `class` declarations of its scripts, which are no properties of the global object. */
  readonly declared: Record<PropertyKey, unknown> = Object.create(null);
  /** Names that its scripts may assign to without declaring them. */
  readonly implicit = new Set<PropertyKey>();

  constructor(sandbox: object | undefined, evaluator: (context: Context) => Evaluator) {
    const own = {};
    const global = (this.global = (sandbox ? overlay(sandbox, own) : own) as Context['global']);
    const { run, compile } = evaluator(this);
    const host = globalThis as Record<string, unknown>;
    const values = {
      ...Object.fromEntries(BUILT_INS.filter((name) => name in host).map((name) => [name, host[name]])),
      globalThis: global,
      console: Object.fromEntries(Object.keys(globalThis.console).map((method) => [method, () => {}])),
      eval: (code: unknown) => (typeof code === 'string' ? run(code) : code),
      Function: functionConstructor(global, compile),
    };
    for (const [name, value] of Object.entries(values))
      Object.defineProperty(own, name, { value, writable: true, configurable: true });

    const { declared, implicit } = this;
    const hidden = new Set<PropertyKey>(Object.getOwnPropertyNames(host));
    const ownerOf = (key: PropertyKey): object => (key in declared ? declared : global);
    // It is also the `this` of a global function that is called by its bare name, so all else goes to the global.
    this.scope = new Proxy(global, {
      // The program's globals are claimed too, which hides them. Other names stay unknown, and so throw.
      // `eval` must be the engine's own to see local variables.
      has: (_, key) =>
        key !== 'eval' && (key in global || key in declared || hidden.has(key) || implicit.has(key)),
      get: (_, key) => (key === Symbol.unscopables ? undefined : Reflect.get(ownerOf(key), key)),
      set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
    });
  }

  /** Test runners give a context a `process` and a `global`, to pass for a whole new Node. */
  get imitatesNode(): boolean {
    return 'process' in this.global && this.global.global === this.global;
  }
}

/** The sandbox, with `fallback`'s properties showing where it has none. */
function overlay(sandbox: object, fallback: object): object {
  const showing = (key: PropertyKey): object =>
    Object.hasOwn(fallback, key) && !Object.hasOwn(sandbox, key) ? fallback : sandbox;
  const global: object = new Proxy(sandbox, {
    has: (_, key) => key in sandbox || Object.hasOwn(fallback, key),
    get(_, key) {
      const value = Reflect.get(showing(key), key);
      return value === sandbox && Reflect.getOwnPropertyDescriptor(sandbox, key)?.configurable !== false
        ? global
        : value;
    },
    set: (_, key, value, receiver) =>
      Reflect.set(sandbox, key, value, receiver === global ? sandbox : receiver),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(showing(key), key),
    defineProperty: (_, key, descriptor) =>
      Reflect.defineProperty(descriptor.configurable === false ? sandbox : showing(key), key, descriptor),
    deleteProperty: (_, key) => Reflect.deleteProperty(fallback, key) && Reflect.deleteProperty(sandbox, key),
    ownKeys: () => [...new Set([...Reflect.ownKeys(fallback), ...Reflect.ownKeys(sandbox)])],
  });
  return Object.isExtensible(sandbox) ? global : Object.assign(fallback, sandbox);
}

function functionConstructor(global: object, compile: Evaluator['compile']): unknown {
  function make(args: unknown[]): ScriptFunction {
    const body = args.length > 0 ? String(args.at(-1)) : '';
    const made = compile(
      `return function anonymous(${args.slice(0, -1)}\n) {\n${body}\n}`,
      [],
    )() as ScriptFunction;
    if (!/\bthis\b/.test(body) || /^\s*["']use strict/.test(body)) return made;
    // `Function('return this')()` is how libraries find the global object.
    return new Proxy(made, { apply: (_, self, given) => made.apply(self ?? global, given) });
  }
  return new Proxy(Function, { apply: (_, __, args) => make(args), construct: (_, args) => make(args) });
}
