import { readAtMost } from '../../../common/read-bytes';
import { formatBytes } from '../../../common/words';

/** A plain GET that tells the host nothing of this user. A failure names the host and the likely cause. */
export async function get(url: string): Promise<Response> {
  try {
    return await fetch(url, { credentials: 'omit', referrerPolicy: 'no-referrer' });
  } catch {
    const { host } = new URL(url);
    throw new Error(
      navigator.onLine === false
        ? `This browser is offline, so ${host} cannot be reached.`
        : `${host} could not be reached, or does not let other sites read its files (CORS). Download the file and drop it on the home page.`,
    );
  }
}

export async function bodyOf(response: Response, limit: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await readAtMost(response, limit);
  if (bytes) return bytes;
  throw new Error(`That file is larger than ${formatBytes(limit)}, the most that can be opened.`);
}
