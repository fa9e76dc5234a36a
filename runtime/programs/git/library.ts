import { Buffer } from 'buffer';
import type { PromiseFsClient } from 'isomorphic-git';
import { codeOf } from '../../shell/errors.ts';
import type { ShellFs, Stat } from '../../shell/host.ts';
import { resolvePath } from '../../shell/paths.ts';
import { decode, encode } from '../../shell/text.ts';

// isomorphic-git expects Node's Buffer to be global.
Object.assign(globalThis, { Buffer: globalThis.Buffer ?? Buffer });

/** The shell's files in the shape of Node's `fs.promises`, for isomorphic-git. */
export function nodeStyle(fs: ShellFs): PromiseFsClient {
  const method =
    <Args extends unknown[]>(work: (path: string, ...args: Args) => Promise<unknown>) =>
    async (path: string = '', ...args: Args): Promise<unknown> => {
      try {
        return await work(resolvePath('/', path), ...args);
      } catch (error) {
        throw Object.assign(new Error(String(error)), { code: codeOf(error) });
      }
    };
  const stats = (stat: Stat): object => ({
    ...stat,
    isFile: () => stat.isFile,
    isDirectory: () => stat.isDirectory,
    isSymbolicLink: () => stat.isSymbolicLink,
  });
  return {
    promises: {
      readFile: method(async (path, options?: string | { encoding?: string }) => {
        const bytes = await fs.readFileBuffer(path);
        return (typeof options === 'string' ? options : options?.encoding) ? decode(bytes) : bytes;
      }),
      writeFile: method((path, data: string | Uint8Array) =>
        fs.writeFile(path, typeof data === 'string' ? encode(data) : data),
      ),
      unlink: method((path) => fs.rm(path)),
      readdir: method((path) => fs.readdir(path)),
      mkdir: method((path) => fs.mkdir(path, { recursive: true })),
      rmdir: method((path) => fs.rm(path, { recursive: true })),
      stat: method(async (path) => stats(await fs.stat(path))),
      lstat: method(async (path) => stats(await fs.lstat(path))),
      readlink: method((path) => fs.readlink(path)),
      symlink: (target: string, path: string) => fs.symlink(target, path),
    },
  };
}
