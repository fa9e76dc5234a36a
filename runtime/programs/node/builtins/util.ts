import { decode, encode } from '../../../kernel/bytes.ts';
import { ERRORS } from '../../../kernel/system-error.ts';
import { codedError, invalidType, lacking, requireFunction } from '../errors.ts';
import { parseEnv } from '../process/env-file.ts';
import type { Callback, Program } from '../program.ts';
import { deepEqual } from './assert/deep-equal.ts';
import { Buffer } from './buffer.ts';
import { format, formatWithOptions, inspect, stripVTControlCharacters } from './inspect.ts';
import { parseArgs } from './parse-args.ts';
import { types } from './types.ts';

export const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

function promisify(original: unknown): unknown {
  requireFunction('original', original);
  if (PROMISIFIED in original) return original[PROMISIFIED];
  function promised(this: unknown, ...args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      (original as Callback).call(this, ...args, (error: unknown, value: unknown) =>
        error ? reject(error) : resolve(value),
      );
    });
  }
  Object.defineProperty(promised, PROMISIFIED, { value: promised });
  return Object.defineProperties(promised, Object.getOwnPropertyDescriptors(original));
}

function inherits(Child: { prototype: object }, Parent: { prototype?: object } | undefined): void {
  if (!Parent?.prototype) throw invalidType('superCtor', 'of type function', Parent);
  Object.defineProperty(Child, 'super_', { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

function styleText(styles: string | string[], text: string): string {
  if (typeof text !== 'string') throw invalidType('text', 'of type string', text);
  return [styles].flat().reduceRight((inside, style) => {
    const codes = inspect.colors[style];
    if (codes) return `\x1b[${codes[0]}m${inside}\x1b[${codes[1]}m`;
    throw codedError(
      TypeError,
      'ERR_INVALID_ARG_VALUE',
      `The argument 'format' must be a known style. Received ${inspect(style)}`,
    );
  }, text);
}

const ofType = (type: string) => (value: unknown) => typeof value === type;

/** Long deprecated, and still called by old packages. */
const legacy = {
  ...Object.fromEntries(
    ['Boolean', 'Number', 'String', 'Symbol', 'Undefined', 'Function'].map((name) => [
      `is${name}`,
      ofType(name.toLowerCase()),
    ]),
  ),
  isArray: Array.isArray,
  isBuffer: Buffer.isBuffer,
  isDate: types.isDate,
  isRegExp: types.isRegExp,
  isError: (value: unknown) => value instanceof Error,
  isNull: (value: unknown) => value === null,
  isNullOrUndefined: (value: unknown) => value == null,
  isObject: (value: unknown) => typeof value === 'object' && value !== null,
  isPrimitive: (value: unknown) => Object(value) !== value,
  _extend: Object.assign,
};

export function createUtil({ process, loop, kernel, options }: Program): object {
  const errorMap = new Map(Object.entries(ERRORS).map(([code, [errno, text]]) => [-errno, [code, text]]));

  function debuglog(section: string): object {
    const patterns = (process.env.NODE_DEBUG ?? '')
      .replace(/[^\w,*-]/g, '')
      .replaceAll('*', '.*')
      .replaceAll(',', '|');
    const enabled = new RegExp(`^(${patterns})$`, 'i').test(section);
    const log = (...args: unknown[]): unknown =>
      enabled && process.stderr.write(`${section.toUpperCase()} ${kernel.pid}: ${format(...args)}\n`);
    return Object.assign(log, { enabled });
  }

  function deprecate(original: Callback, message: string, code?: string): Callback {
    let warned = false;
    function deprecated(this: unknown, ...args: unknown[]): unknown {
      if (!warned) process.emitWarning(message, 'DeprecationWarning', code);
      warned = true;
      return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
    }
    return Object.assign(
      Object.setPrototypeOf(deprecated, original),
      original.prototype && { prototype: original.prototype },
    );
  }

  function callbackify(original: (...args: unknown[]) => Promise<unknown>): Callback {
    requireFunction('original', original);
    return function (this: unknown, ...args) {
      const callback = args.pop();
      requireFunction('last argument', callback);
      const falsy = (reason: unknown): Error =>
        Object.assign(
          codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'),
          { reason },
        );
      (original.apply(this, args) as Promise<unknown>).then(
        (value) => loop.nextTick(() => callback(null, value)),
        (reason: unknown) => loop.nextTick(() => callback(reason || falsy(reason))),
      );
    };
  }

  return {
    ...legacy,
    ...lacking('util', 'MIMEType MIMEParams log transferableAbortSignal transferableAbortController'),
    ...{
      format,
      formatWithOptions,
      inspect,
      stripVTControlCharacters,
      styleText,
      types,
      TextEncoder,
      TextDecoder,
    },
    ...{ callbackify, debuglog, debug: debuglog, deprecate, inherits, parseEnv },
    promisify: Object.assign(promisify, { custom: PROMISIFIED }),
    parseArgs: (config = {}) =>
      parseArgs({ args: process.argv.slice(options.run.kind === 'eval' ? 1 : 2), ...config }),
    isDeepStrictEqual: (a: unknown, b: unknown) => deepEqual(a, b, true),
    toUSVString: (text: unknown) => decode(encode(String(text))),
    getSystemErrorMap: () => errorMap,
    getSystemErrorName: (errno: number) => errorMap.get(errno)?.[0] ?? `Unknown system error ${errno}`,
    aborted: (signal: AbortSignal) =>
      new Promise((resolve) =>
        signal.aborted ? resolve(undefined) : signal.addEventListener('abort', resolve),
      ),
  };
}
