import { formatBytes } from '../project/limits';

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

/** Counts while it reads, since a server's own word on the length cannot be trusted. */
export async function bodyOf(response: Response, limit: number): Promise<Blob> {
  let size = 0;
  const tooLarge = new Error(`That file is larger than ${formatBytes(limit)}, the most that can be opened.`);
  if (Number(response.headers.get('content-length')) > limit) throw tooLarge;
  const chunks: BlobPart[] = [];
  const reader = response.body?.getReader();
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    chunks.push(next.value);
    if ((size += next.value.length) <= limit) continue;
    await reader?.cancel();
    throw tooLarge;
  }
  return new Blob(chunks);
}
