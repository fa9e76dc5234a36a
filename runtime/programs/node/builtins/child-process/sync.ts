import { concat } from '../../../../../common/bytes.ts';
import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Stream } from '../../../../kernel/protocol.ts';
import { bytesOf } from '../buffer.ts';
import { jobOf, type Parent } from './parent.ts';
import {
  announced,
  commandLine,
  decoded,
  MAX_BUFFER,
  signalNamed,
  spawnError,
  stdioOf,
  type Request,
} from './request.ts';

export function spawnSync(parent: Parent, request: Request): Record<string, unknown> {
  const { program, fs } = parent;
  const { options } = request;
  const [input, ...targets] = stdioOf(options);
  const makeJob = jobOf(parent, announced(request, program.process.env, program.spawnSyncBinding));
  if (!makeJob) {
    return {
      error: spawnError('ENOENT', 'spawnSync', request),
      status: null,
      signal: null,
      output: null,
      pid: 0,
      stdout: null,
      stderr: null,
    };
  }
  const parts: Uint8Array[][] = [[], []];
  const killSignal = signalNamed(options.killSignal) ?? 'SIGTERM';
  let room = options.maxBuffer ?? MAX_BUFFER;
  const output = (stream: Stream, bytes: Uint8Array): string | undefined => {
    const at = stream === 'stdout' ? 0 : 1;
    const target = targets[at];
    if (typeof target === 'number') fs.writeSync(target, bytes);
    if (target !== 'pipe' || room < 0) return undefined;
    parts[at]?.push(new Uint8Array(bytes));
    return (room -= bytes.length) < 0 ? killSignal : undefined;
  };
  const inherited =
    typeof input === 'number' && (input !== 0 || program.stdin.ended) ? fs.readFileSync(input) : NO_BYTES;
  const bytes = options.input == null ? inherited : new Uint8Array(bytesOf(options.input));
  const ended = input !== 0 || options.input != null || program.stdin.ended;
  const timeout = options.timeout ? { milliseconds: options.timeout, signal: killSignal } : undefined;
  const { code, signal, late } = parent.spawnSync(makeJob({ bytes, ended }), { output, timeout });

  const whole = parts.map(concat);
  const [stdout, stderr] = whole.map((all, at) => (targets[at] === 'pipe' ? decoded(all, options) : null));
  const error =
    late || room < 0
      ? { error: spawnError(late ? 'ETIMEDOUT' : 'ENOBUFS', 'spawnSync', request) }
      : undefined;
  return {
    ...error,
    status: signal ? null : code,
    signal: signal ?? null,
    output: [null, stdout, stderr],
    pid: program.kernel.newPid(),
    stdout,
    stderr,
  };
}

export function execFileSync(parent: Parent, request: Request): unknown {
  const { error, ...result } = spawnSync(parent, request);
  if (!request.options.stdio && result.stderr) parent.program.process.stderr.write(result.stderr as string);
  if (!error && result.status === 0) return result.stdout;
  const said = String(result.stderr ?? '');
  throw Object.assign(
    error ?? new Error(`Command failed: ${commandLine(request)}${said && `\n${said}`}`),
    result,
  );
}
