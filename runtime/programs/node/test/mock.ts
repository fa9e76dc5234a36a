import { inspect } from '../builtins/inspect.ts';
import { codedError, invalidType } from '../errors.ts';
import type { Callback, Program } from '../program.ts';
import type { TestExtras } from './extras.ts';
import { MockTimers } from './mock-timers.ts';

interface MockOptions {
  times?: number;
  getter?: boolean;
  setter?: boolean;
}

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: unknown;
  this: unknown;
}

const isFunction = (value: unknown): value is Callback => typeof value === 'function';
const optionsAmong = (args: unknown[]): MockOptions => args.find((arg) => typeof arg === 'object') ?? {};

/** `mock` and `t.mock`. */
export class MockTracker {
  readonly #program: Program;
  #restorers: (() => void)[] = [];
  #timers?: MockTimers;

  constructor(program: Program) {
    this.#program = program;
  }

  get timers(): MockTimers {
    return (this.#timers ??= new MockTimers(this.#program));
  }

  fn(...args: unknown[]): Callback {
    const original = isFunction(args[0]) ? args[0] : function () {};
    return this.#spy(original, isFunction(args[1]) ? args[1] : original, optionsAmong(args));
  }

  method(object: object, name: string, ...args: unknown[]): Callback {
    if (Object(object) !== object) throw invalidType('object', 'of type object', object);
    const options = optionsAmong(args);
    const slot = options.getter ? 'get' : options.setter ? 'set' : 'value';
    const descriptor = descriptorOf(object, name);
    const original: unknown = descriptor?.[slot];
    if (!descriptor || !isFunction(original)) {
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_VALUE',
        `The argument 'methodName' must be a method. Received ${inspect(original)}`,
      );
    }
    const own = Object.hasOwn(object, name);
    const putBack = (): unknown =>
      own ? Object.defineProperty(object, name, descriptor) : Reflect.deleteProperty(object, name);
    const spy = this.#spy(original, isFunction(args[0]) ? args[0] : original, options, putBack);
    Object.defineProperty(object, name, { ...descriptor, ...(!own && { configurable: true }), [slot]: spy });
    return spy;
  }

  getter(object: object, name: string, ...args: unknown[]): Callback {
    return this.method(object, name, args.find(isFunction), { ...optionsAmong(args), getter: true });
  }

  setter(object: object, name: string, ...args: unknown[]): Callback {
    return this.method(object, name, args.find(isFunction), { ...optionsAmong(args), setter: true });
  }

  property(object: object, name: string, ...given: unknown[]): object {
    const descriptor = descriptorOf(object, name);
    if (!descriptor) {
      const message = `The argument 'propertyName' is not a property of the object. Received ${inspect(name)}`;
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
    }
    let value = given.length > 0 ? given[0] : Reflect.get(object, name);
    const once = new Map<number, unknown>();
    const own = Object.hasOwn(object, name);
    const mock = {
      accesses: [] as object[],
      accessCount: () => mock.accesses.length,
      resetAccesses: () => void (mock.accesses = []),
      mockImplementation: (next: unknown) => void (value = next),
      mockImplementationOnce: (next: unknown, onAccess?: number): void =>
        void once.set(onAccess ?? mock.accesses.length, next),
      restore: () =>
        void (own ? Object.defineProperty(object, name, descriptor) : Reflect.deleteProperty(object, name)),
    };
    function access(type: 'get' | 'set', usual: unknown): unknown {
      const at = mock.accesses.length;
      const result = once.has(at) ? once.get(at) : usual;
      once.delete(at);
      mock.accesses.push({ type, value: result, stack: new Error() });
      return result;
    }
    this.#restorers.push(mock.restore);
    const accessors = {
      get: () => access('get', value),
      set: (next: unknown) => void (value = access('set', next)),
    };
    Object.defineProperty(object, name, {
      configurable: true,
      enumerable: descriptor.enumerable,
      ...accessors,
    });
    return new Proxy(object, { get: (_, key) => (key === 'mock' ? mock : Reflect.get(object, key)) });
  }

  module(...args: Parameters<TestExtras['mockModule']>): { restore(): void } {
    const restore = this.#program.builtin<TestExtras>('internal/test-extras').mockModule(...args);
    this.#restorers.push(restore);
    return { restore };
  }

  restoreAll(): void {
    for (const restore of this.#restorers.toReversed()) restore();
  }

  reset(): void {
    this.restoreAll();
    this.#timers?.reset();
    this.#restorers = [];
  }

  #spy(
    original: Callback,
    given: Callback,
    { times = Infinity }: MockOptions,
    putBack?: () => void,
  ): Callback {
    let implementation = given;
    let calls: Call[] = [];
    const once = new Map<number, Callback>();
    const mock = {
      get calls() {
        return [...calls];
      },
      callCount: () => calls.length,
      resetCalls: () => void (calls = []),
      mockImplementation: (next: Callback) => void (implementation = next),
      mockImplementationOnce: (next: Callback, onCall = calls.length) => void once.set(onCall, next),
      restore: () => void (putBack ? putBack() : (implementation = original)),
    };
    this.#restorers.push(mock.restore);

    function record(
      self: unknown,
      args: unknown[],
      target: unknown,
      run: (fn: Callback) => unknown,
    ): unknown {
      const fn = once.get(calls.length) ?? implementation;
      once.delete(calls.length);
      if (calls.length + 1 === times) mock.restore();
      const call: Call = {
        arguments: args,
        error: undefined,
        result: undefined,
        stack: new Error(),
        target,
        this: self,
      };
      try {
        call.result = run(fn);
        if (target) call.this = call.result;
        return call.result;
      } catch (error) {
        throw (call.error = error);
      } finally {
        calls.push(call);
      }
    }

    return new Proxy(original, {
      apply: (_, self, args) => record(self, args, undefined, (fn) => Reflect.apply(fn, self, args)),
      construct: (target, args, newTarget) =>
        record(undefined, args, target, (fn) => Reflect.construct(fn, args, newTarget)) as object,
      get: (target, key, receiver) => (key === 'mock' ? mock : Reflect.get(target, key, receiver)),
    });
  }
}

function descriptorOf(object: object | null, name: string): PropertyDescriptor | undefined {
  return object
    ? (Object.getOwnPropertyDescriptor(object, name) ?? descriptorOf(Object.getPrototypeOf(object), name))
    : undefined;
}
