import { LIMITS } from '../../sandbox/sandbox';
import { bodyOf, get } from './download';

/** GitHub limits a network that asks for many files at once, and a class shares one network. */
const AT_ONCE = 6;
const WAITS_MS = [1000, 3000, 9000];
const MAX_WAIT_MS = 60_000;

/**
 * Makes the function that downloads a project's files: a few at a time, and all pausing when one is told to.
 * What has arrived is kept, so that after a failure a second try fetches only the rest.
 */
export function fileDownloader(refusal: (response: Response) => Error): (url: string) => Promise<Uint8Array> {
  const files = new Map<string, Promise<Uint8Array>>();
  const lanes: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  let turn = 0;
  let pause: Promise<unknown> = Promise.resolve();

  async function download(url: string): Promise<Uint8Array> {
    for (let attempt = 0; ; attempt++) {
      await pause;
      // A refusal that lacks CORS headers looks like no answer.
      const response = await get(url).catch((error: Error) => error);
      if (response instanceof Response && response.ok) return bodyOf(response, LIMITS.fileBytes);
      const wait = waitAfter(response, attempt);
      if (wait === undefined) throw response instanceof Response ? refusal(response) : response;
      pause = Promise.all([pause, new Promise((resolve) => setTimeout(resolve, wait))]);
    }
  }

  return (url) => {
    const known = files.get(url);
    if (known) return known;
    const [lane, failuresBefore] = [turn++ % AT_ONCE, failures.length];
    const file = (lanes[lane] ?? Promise.resolve()).then(async () => {
      // The files that were waiting behind a failure are not asked for in vain.
      if (failures.length > failuresBefore) throw failures.at(-1);
      return download(url).catch((error: unknown) => {
        failures.push(error);
        throw error;
      });
    });
    files.set(url, file);
    lanes[lane] = file.catch(() => files.delete(url));
    return file;
  };
}

function waitAfter(response: Response | Error, attempt: number): number | undefined {
  const backoff = WAITS_MS[attempt];
  if (backoff === undefined || response instanceof Error) return backoff;
  const told = Number.parseFloat(response.headers.get('retry-after') ?? '') * 1000;
  if (told >= 0) return told <= MAX_WAIT_MS ? told : undefined;
  return response.status === 429 || response.status >= 500 ? backoff : undefined;
}
