import posix from 'path-browserify';
import type { Program } from '../program.ts';
import type { Extras } from './extras/index.ts';

export const path = posix as unknown as typeof import('node:path').posix;

/** A drive or a network share, and then the separator that makes a path absolute. */
const WINDOWS_ROOT = /^([a-z]:|[\\/]{2}[^\\/]+[\\/]+[^\\/]+)?([\\/]?)/i;

const forward = (given: string): string => given.replaceAll('\\', '/');
const backward = (given: string): string => given.replaceAll('/', '\\');

/** Below its drive or share, a Windows path follows the same rules as any other. */
function splitDevice(given: string): [device: string, rest: string] {
  const device = WINDOWS_ROOT.exec(given)?.[1] ?? '';
  return [device, forward(given.slice(device.length)) || (device.length > 2 ? '/' : '')];
}

function createWin32(cwd: () => string): object {
  function normalize(given: string): string {
    const [device, rest] = splitDevice(given);
    return backward(device + posix.normalize(rest));
  }

  function resolve(...parts: string[]): string {
    let [device, rest] = ['', cwd()];
    for (const [drive, below] of parts.map(splitDevice)) {
      if (drive && drive.toLowerCase() !== device.toLowerCase()) rest = device ? '/' : rest;
      [device, rest] = [drive || device, posix.resolve(rest, below)];
    }
    return backward(device + rest);
  }

  function parse(given: string): posix.PathObject {
    const root = WINDOWS_ROOT.exec(given)?.[0] ?? '';
    const { dir, ...rest } = posix.parse(forward(given.slice(root.length)));
    return {
      root,
      dir: given.slice(0, root.length + dir.length),
      base: rest.base,
      ext: rest.ext,
      name: rest.name,
    };
  }

  function relative(from: string, to: string): string {
    const [left = [], right = []] = [from, to].map((each) => resolve(each).replace(/\\$/, '').split('\\'));
    let shared = 0;
    while (shared < left.length && left[shared]?.toLowerCase() === right[shared]?.toLowerCase()) shared++;
    return shared === 0 ? resolve(to) : [...left.slice(shared).fill('..'), ...right.slice(shared)].join('\\');
  }

  return {
    ...{ sep: '\\', delimiter: ';', normalize, resolve, parse, relative },
    isAbsolute: (given: string) => /^([a-z]:)?[\\/]/i.test(given),
    join: (...parts: string[]) =>
      normalize(
        parts
          .filter(Boolean)
          .join('\\')
          .replace(/^([\\/])[\\/]+(?![^\\/]+[\\/])/, '$1'),
      ),
    dirname: (given: string) => parse(given).dir || '.',
    basename: (given: string, suffix?: string) =>
      posix.basename(forward(given.replace(/^[a-z]:/i, '')), suffix),
    extname: (given: string) => parse(given).ext,
    format({ root = '', dir = root, name = '', ext = '', base }: Partial<posix.PathObject>) {
      return dir + (dir && dir !== root ? '\\' : '') + (base || name + ext.replace(/^\.?(?=.)/, '.'));
    },
    toNamespacedPath: (given: string) =>
      resolve(given)
        .replace(/^\\\\(?![?.])/, '\\\\?\\UNC\\')
        .replace(/^[a-z]:/i, '\\\\?\\$&'),
  };
}

export function createPath(program: Program): object {
  const resolve = (...parts: string[]): string => posix.resolve(program.cwd, ...parts);
  const matchesGlob = (given: string, pattern: string): boolean =>
    program.builtin<Extras>('internal/extras').matchesGlob(given, pattern);
  const win32 = {
    ...createWin32(() => program.cwd),
    matchesGlob: (given: string, pattern: string) => matchesGlob(forward(given), forward(pattern)),
  };
  const api = {
    ...posix,
    resolve,
    matchesGlob,
    relative: (from: string, to: string) => posix.relative(resolve(from), resolve(to)),
    format: ({ ext, ...parts }: posix.PathObject) =>
      posix.format({ ...parts, ext: ext && ext.replace(/^\.?/, '.') }),
    toNamespacedPath: (given: string) => given,
    win32,
  };
  Object.assign(win32, { posix: api, win32 });
  return Object.assign(api, { posix: api });
}
