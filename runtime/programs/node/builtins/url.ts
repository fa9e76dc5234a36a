import legacy from 'unenv/node/url';
import { codedError, invalidType, lacking } from '../errors.ts';
import { path } from './path.ts';

export function fileURLToPath(given: string | URL): string {
  // Like Node, this takes any library's URL.
  if (typeof given !== 'string' && !(given?.href && given.protocol)) {
    throw invalidType('path', 'of type string or an instance of URL', given);
  }
  const url = new URL(typeof given === 'string' ? given : given.href);
  if (url.protocol !== 'file:')
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  return decodeURIComponent(url.pathname.replace(/%(?![\da-f]{2})/gi, '%25'));
}

/** For an absolute path. */
export function pathToFileURL(absolute: string): URL {
  return new URL(`file://${absolute.replace(/[%\\?#\s]/g, encodeURIComponent)}`);
}

export function createUrl(cwd: () => string): object {
  return {
    ...legacy,
    fileURLToPath,
    ...lacking('url', 'fileURLToPathBuffer'),
    URLPattern: Reflect.get(globalThis, 'URLPattern'),
    pathToFileURL: (given: string) =>
      pathToFileURL(path.resolve(cwd(), given).replace(/\/?$/, given.endsWith('/') ? '/' : '') || '/'),
  };
}
