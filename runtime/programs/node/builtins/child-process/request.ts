import { SIGNALS } from '../../../../kernel/protocol.ts';
import { ERRORS, type ErrorCode } from '../../../../kernel/system-error.ts';
import { invalidType, unavailable } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { Buffer } from '../buffer.ts';
import { pathOf } from '../fs/operations.ts';

type Stdio = string | number | { fd?: number } | null | undefined;

export interface Options {
  cwd?: string | URL;
  env?: Record<string, unknown>;
  shell?: boolean | string;
  stdio?: string | Stdio[];
  input?: unknown;
  encoding?: BufferEncoding | 'buffer';
  timeout?: number;
  killSignal?: string;
  maxBuffer?: number;
  signal?: AbortSignal;
  silent?: boolean;
  serialization?: 'json' | 'advanced';
  execArgv?: string[];
}

export interface Request {
  file: string;
  args: string[];
  options: Options;
  callback?: Callback;
}

export const MAX_BUFFER = 1024 * 1024;

/** Takes `(file, args?, options?, callback?)` apart. */
export function requestOf([file, ...rest]: unknown[], defaults?: Options): Request {
  if (typeof file !== 'string' && !(file instanceof URL)) throw invalidType('file', 'of type string', file);
  const options = rest.find((arg) => typeof arg === 'object' && arg && !Array.isArray(arg));
  const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
  return {
    file: pathOf(file),
    args: rest.find(Array.isArray)?.map(String) ?? [],
    options: { ...defaults, ...Object(options) },
    callback,
  };
}

/** Node starts each child through a `spawn` method, which nyc wraps to add to the child's environment. */
export function announced(
  request: Request,
  inherited: object,
  starter?: { spawn(launch: object): void },
): Request {
  const { file, args, options } = request;
  const variables = Object.entries(options.env ?? inherited).filter(([, value]) => value !== undefined);
  const envPairs = variables.map(([name, value]) => `${name}=${value}`);
  const launch = { file, args: [file, ...args], cwd: options.cwd, envPairs };
  starter?.spawn(launch);
  if (launch.envPairs === envPairs) return request;
  const env = Object.fromEntries(launch.envPairs.map((pair) => pair.split(/=(.*)/s)));
  return { ...request, options: { ...options, env } };
}

/** For each of the three streams: a pipe, nothing, or one of the parent's descriptors. */
export function stdioOf({ stdio }: Options): ('pipe' | 'ignore' | number)[] {
  return [0, 1, 2].map((fd) => {
    const given = (typeof stdio === 'string' ? stdio : stdio?.[fd]) ?? 'pipe';
    if (given === 'inherit') return fd;
    if (typeof given === 'string') return given === 'ignore' ? 'ignore' : 'pipe';
    const number = typeof given === 'number' ? given : given.fd;
    if (typeof number !== 'number') throw unavailable('Giving a child a stream that has no descriptor');
    return number;
  });
}

export function spawnError(code: ErrorCode, call: string, { file, args }: Request): Error {
  const syscall = `${call} ${file}`;
  return Object.assign(new Error(`${syscall} ${code}`), {
    errno: -ERRORS[code][0],
    code,
    syscall,
    path: file,
    spawnargs: args,
  });
}

export const signalNamed = (given: string | number = 'SIGTERM'): string | undefined =>
  Object.keys(SIGNALS).find((name) => name === given || SIGNALS[name] === given);

export const decoded = (bytes: Uint8Array, { encoding }: Options): string | Buffer =>
  encoding && encoding !== 'buffer' ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes);

export const commandLine = ({ file, args }: Request): string => [file, ...args].join(' ');
