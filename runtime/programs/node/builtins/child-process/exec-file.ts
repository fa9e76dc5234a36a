import { concat } from '../../../../../common/bytes.ts';
import { codedError } from '../../errors.ts';
import { bytesOf, type Buffer } from '../buffer.ts';
import { ChildProcess } from './child.ts';
import type { Parent } from './parent.ts';
import { commandLine, decoded, MAX_BUFFER, type Request } from './request.ts';

/** Starts a child, and gathers its output for the callback. */
export function execFile(parent: Parent, request: Request): ChildProcess {
  const { options, callback } = request;
  const child = new ChildProcess(parent, { ...request, options: { ...options, stdio: 'pipe' } });
  const streams = ['stdout', 'stderr'] as const;
  const parts = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  let failure: Error | undefined;
  for (const name of streams) {
    let room = options.maxBuffer ?? MAX_BUFFER;
    if (options.encoding && options.encoding !== 'buffer') child[name]?.setEncoding(options.encoding);
    child[name]?.on('data', (chunk: string | Buffer) => {
      const bytes = bytesOf(chunk, options.encoding);
      parts[name].push(bytes.subarray(0, Math.max(room, 0)));
      if ((room -= bytes.length) >= 0) return;
      failure ??= codedError(
        RangeError,
        'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
        `${name} maxBuffer length exceeded`,
      );
      child.kill(options.killSignal);
    });
  }
  child.on('error', (error) => (failure ??= error));
  child.on('close', (code, signal) => {
    const [stdout, stderr] = streams.map((name) => decoded(concat(parts[name]), options));
    const cmd = commandLine(request);
    if (code !== 0)
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    callback?.(failure ? Object.assign(failure, { cmd }) : null, stdout, stderr);
  });
  return child;
}
