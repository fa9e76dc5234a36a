import posix from 'path-browserify';
import { lacking } from '../errors.ts';

export const path = posix as unknown as typeof import('node:path').posix;

/** Node's `path`, which resolves against the folder that `cwd` gives. */
export function createPath(cwd: () => string): object {
  const resolve = (...parts: string[]): string => posix.resolve(cwd(), ...parts);
  const win32 = {
    ...lacking(
      'path.win32',
      'resolve normalize join relative dirname basename extname format toNamespacedPath matchesGlob',
    ),
    sep: '\\',
    delimiter: ';',
    // Portable code asks these two about every path, whatever the platform.
    isAbsolute: (given: string) => /^([a-z]:)?[\\/]/i.test(given),
    parse(given: string) {
      const root = /^([a-z]:)?[\\/]?/i.exec(given)?.[0] ?? '';
      const { dir, ...rest } = posix.parse(given.slice(root.length).replaceAll('\\', '/'));
      return { ...rest, root, dir: root + given.slice(root.length, root.length + dir.length) };
    },
  };
  const api = {
    ...posix,
    ...lacking('path', 'matchesGlob'),
    resolve,
    relative: (from: string, to: string) => posix.relative(resolve(from), resolve(to)),
    format: ({ ext, ...parts }: posix.PathObject) =>
      posix.format({ ...parts, ext: ext && ext.replace(/^\.?/, '.') }),
    toNamespacedPath: (given: string) => given,
    win32,
  };
  Object.assign(win32, { posix: api, win32 });
  return Object.assign(api, { posix: api });
}
