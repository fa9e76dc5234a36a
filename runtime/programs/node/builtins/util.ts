import { decode, encode } from '../../../kernel/bytes.ts';
import { killedBy } from '../../../kernel/protocol.ts';
import { ERRORS } from '../../../kernel/system-error.ts';
import { codedError, invalidType, invalidValue, lacking, requireFunction } from '../errors.ts';
import { parseEnv } from '../process/env-file.ts';
import type { Callback, OutputStream, Program } from '../program.ts';
import { deepEqual } from './assert/deep-equal.ts';
import { Buffer } from './buffer.ts';
import { deferredClass } from './deferred-class.ts';
import type { Extras } from './extras/index.ts';
import { format, formatWithOptions, inspect, stripVTControlCharacters } from './inspect.ts';
import { parseArgs } from './parse-args.ts';
import { wantsColor } from './tty.ts';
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

const ofType = (type: string) => (value: unknown) => typeof value === type;

/** Gone from Node 24, and still called by old packages. */
const legacy = {
  ...Object.fromEntries(
    ['Boolean', 'Number', 'String', 'Symbol', 'Undefined', 'Function'].map((name) => [
      `is${name}`,
      ofType(name.toLowerCase()),
    ]),
  ),
  isBuffer: Buffer.isBuffer,
  isDate: types.isDate,
  isRegExp: types.isRegExp,
  isError: (value: unknown) => value instanceof Error,
  isNull: (value: unknown) => value === null,
  isNullOrUndefined: (value: unknown) => value == null,
  isObject: (value: unknown) => typeof value === 'object' && value !== null,
  isPrimitive: (value: unknown) => Object(value) !== value,
};

/** Node reads the stack's own call sites. Here they come from the hook that shows them to programs. */
function getCallSites(count?: unknown): object[] {
  const { prepareStackTrace } = Error;
  const holder = {} as { stack: NodeJS.CallSite[] };
  Error.prepareStackTrace = (_, sites) => sites;
  Error.captureStackTrace(holder, getCallSites);
  const sites = holder.stack.slice(0, typeof count === 'number' ? count : 10);
  Error.prepareStackTrace = prepareStackTrace;
  return sites.map((site) => ({
    functionName: site.getFunctionName() ?? '',
    scriptName: site.getFileName() ?? '',
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
    column: site.getColumnNumber(),
  }));
}

export function createUtil(program: Program): object {
  const { process, loop, kernel, options } = program;
  const extras = (): Extras => program.builtin('internal/extras');
  const errorMap = new Map(Object.entries(ERRORS).map(([code, [errno, text]]) => [-errno, [code, text]]));

  function styleText(
    styles: string | string[],
    text: string,
    {
      validateStream = true,
      stream = process.stdout,
    }: { validateStream?: boolean; stream?: OutputStream } = {},
  ): string {
    if (typeof text !== 'string') throw invalidType('text', 'of type string', text);
    const styled = [styles].flat().reduceRight((inside, style) => {
      if (style === 'none') return inside;
      const codes = inspect.colors[style];
      if (!codes) throw invalidValue('format', style, 'must be a known style');
      const [open, close] = codes.map((code) => `\x1b[${code}m`) as [string, string];
      // What an inner style closes is opened again. Bold and dim share their closing code, so theirs stays.
      const reopened = (found: string, at: number): string =>
        at + found.length === inside.length ? found : codes[1] === 22 ? close + open : open;
      return open + inside.replaceAll(close, reopened) + close;
    }, text);
    const isPlain = !wantsColor(program) || !(stream.isTTY || 'FORCE_COLOR' in process.env);
    return validateStream && isPlain ? text : styled;
  }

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
    ...lacking('util', 'diff setTraceSigInt transferableAbortSignal transferableAbortController'),
    MIMEType: deferredClass(() => extras().MIMEType),
    MIMEParams: deferredClass(() => extras().MIMEParams),
    ...{ isArray: Array.isArray, _extend: Object.assign, getCallSites },
    getSystemErrorMessage: (errno: number) => errorMap.get(errno)?.[1] ?? `Unknown system error ${errno}`,
    convertProcessSignalToExitCode: (signal: string) => killedBy(signal).code,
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
