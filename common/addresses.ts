const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE_V4 =
  /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.\d+\.\d+$/;
const PRIVATE_NAME = /^[^.[]+$|\.(local|lan|internal|home\.arpa)$|^\[f[cde]/;

export const isLoopback = (url: string | URL): boolean => LOOPBACK.test(new URL(url).hostname);

/** On this machine or its network. */
export function isLocal(url: string): boolean {
  const { hostname } = new URL(url);
  return LOOPBACK.test(hostname) || PRIVATE_V4.test(hostname) || PRIVATE_NAME.test(hostname);
}

/** A part of a URL without its escapes, or as it is if one of them is broken. */
export function unescaped(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** For an address that is shown, as in an approval. */
export const withoutPassword = (url: string): string => url.replace(/\/\/[^/]*@/, '//');
