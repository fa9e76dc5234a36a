import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { constants } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { inBatches } from '../../common/batches';
import type { FileChange } from '../sandbox/sandbox';
import { ExportFile } from './export-file';
import { builtApp } from './installation';
import { launchChromium } from './launch';
import { packBatches, unpack } from './pack';
import type { Host, Job, JobResult, Routes } from './protocol';
import { serveFolder } from './static-server';
import { UsageError } from './usage';

/** How long the page gets to wind a run up after Ctrl-C. */
const WIND_UP_MS = 3000;
const WRITE_BYTES = 2 ** 20;

export interface Result {
  exitCode: number;
  /** Ended by a signal, in which case nothing is to be written. */
  interrupted: boolean;
  changes: FileChange[];
  /** Why the latest request to the outside got no answer, if it got none. */
  unreachable?: string;
}

/** Does a job in the built app, in headless Chromium. `readFiles` runs while the browser starts, and
 * what it gives is gone through each time that the page asks for the files. */
export async function drive(
  job: Job,
  readFiles: () => Iterable<FileChange>,
  answers: Partial<Host>,
): Promise<Result> {
  const result: Result = { exitCode: 1, interrupted: false, changes: [] };
  // Other programs on this machine can reach the port too, but they are not told these paths.
  const secret = `/${randomUUID()}`;
  const routes: Routes = {
    files: `${secret}/files`,
    export: `${secret}/export`,
    relay: `${secret}/relay?to=`,
  };
  const exportFile = job.kind === 'run' && job.export ? new ExportFile(job.export) : undefined;
  let files: Iterable<FileChange> = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method } = request;
    if (url.startsWith(routes.relay)) {
      const target = new URL(decodeURIComponent(url.slice(routes.relay.length)));
      result.unreachable = undefined;
      result.unreachable = await (await import('./relay')).relay(target, request, response);
      return;
    }
    if (url === routes.export) exportFile?.take(await buffer(request), method === 'PUT');
    else if (method === 'POST') result.changes = unpack(await buffer(request));
    else await stream(packBatches(files), response);
    response.end();
  }

  const server = await serveFolder({
    root: builtApp(),
    port: 0,
    intercept: (request, response) =>
      request.url?.startsWith(secret) ? answer(request, response) : undefined,
  });
  let finish: (outcome: JobResult) => void = () => {};
  const finished = new Promise<JobResult>((resolve) => (finish = resolve));
  let listening = false;
  // A sandbox lives in someone else's program, whose signals and whose exit are its own.
  const ownsProcess = job.kind !== 'sandbox';
  const interrupted = (ownsProcess ? onInterrupt : neverInterrupt)((exitCode) => {
    Object.assign(result, { interrupted: true, exitCode });
    setTimeout(() => finish({ exitCode }), listening ? WIND_UP_MS : 0);
  });
  const host: Partial<Host> = {
    ...answers,
    start: () => ({ job, routes }),
    interrupted() {
      listening = true;
      return interrupted;
    },
    finish,
  };

  const launched = launchChromium();
  const opened = launched.then(async (browser) => {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    page.on('crash', () => finish({ error: 'The browser crashed. It may have run out of memory.' }));
    page.on('close', () => finish({ error: 'The browser closed before the work was done.' }));
    // Chromium ends a closed frame that tries WebRTC, and Playwright takes any frame's end for the page's.
    await page.addInitScript('delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection');
    await page.exposeFunction('callHost', (name: keyof Host, args: unknown[]) =>
      (host[name] as (...args: unknown[]) => unknown)(...args),
    );
    await page.goto(`${server.url}headless.html`, { timeout: 0 });
  });
  opened.catch((error: Error) => finish({ error: error.message }));

  try {
    // Reading blocks, so the browser's process is first given a moment to be spawned.
    await new Promise((resolve) => setTimeout(resolve, 20));
    files = readFiles();
    if (job.kind === 'run') void import('./relay');
    const outcome = await finished;
    if (result.interrupted) return result;
    if ('error' in outcome) throw outcome.usage ? new UsageError(outcome.error) : new Error(outcome.error);
    return { ...result, exitCode: outcome.exitCode || Number(exportFile?.hasFailed ?? 0) };
  } finally {
    // The command line does not wait for the browser: Playwright ends it, and removes its profile, at the exit.
    await launched.then((browser) => (ownsProcess ? undefined : browser.close())).catch(() => {});
    await server.close();
  }
}

/** Reads on only as the page takes what was written, and stops if the page does. */
async function stream(parts: Iterable<Uint8Array>, response: ServerResponse): Promise<void> {
  const closed = once(response, 'close').catch(() => {});
  response.setHeader('content-type', 'application/octet-stream');
  // Many small files go out in one write.
  for (const some of inBatches(parts, (part) => part.length, WRITE_BYTES)) {
    if (response.destroyed) return;
    if (!response.write(Buffer.concat(some))) await Promise.race([once(response, 'drain'), closed]);
  }
}

const neverInterrupt: typeof onInterrupt = () => new Promise(() => {});

/** The first signal asks for a tidy end; a second does not wait for it. */
function onInterrupt(listener: (exitCode: number) => void): Promise<void> {
  let asked = false;
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        const exitCode = 128 + constants.signals[signal];
        if (asked) process.exit(exitCode);
        asked = true;
        listener(exitCode);
        resolve();
      });
    }
  });
}
