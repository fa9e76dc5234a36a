import * as fs from 'node:fs';
import { isAbsolute } from 'node:path';
import type { ShellFs } from '../../../../runtime/shell/host';
import type { Paths } from './paths';

type Stat = Awaited<ReturnType<ShellFs['stat']>>;

const typeOf = (item: fs.Stats | fs.Dirent): Pick<Stat, 'isFile' | 'isDirectory' | 'isSymbolicLink'> => ({
  isFile: item.isFile(),
  isDirectory: item.isDirectory(),
  isSymbolicLink: item.isSymbolicLink(),
});

const statOf = (stats: fs.Stats): Stat => ({
  ...typeOf(stats),
  mode: stats.mode & 0o7777,
  size: stats.size,
  mtime: stats.mtime,
});

export function shellFs({ toContainer: at, toShell }: Paths): ShellFs {
  return {
    async readFileBuffer(path) {
      // A plain view: a Buffer's `slice` shares its bytes, where the shell expects a copy.
      const { buffer, byteOffset, length } = fs.readFileSync(at(path));
      return new Uint8Array(buffer, byteOffset, length);
    },
    writeFile: async (path, bytes) => fs.writeFileSync(at(path), bytes),
    appendFile: async (path, bytes) => fs.appendFileSync(at(path), bytes),
    stat: async (path) => statOf(fs.statSync(at(path))),
    lstat: async (path) => statOf(fs.lstatSync(at(path))),
    readdir: async (path) => fs.readdirSync(at(path)).sort(),
    readdirWithFileTypes: async (path) =>
      fs
        .readdirSync(at(path), { withFileTypes: true })
        .map((entry) => ({ name: entry.name, ...typeOf(entry) }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    mkdir: async (path, options) => void fs.mkdirSync(at(path), options),
    async rm(path, options) {
      const isFolder = fs.lstatSync(at(path), { throwIfNoEntry: false })?.isDirectory();
      if (isFolder && !options?.recursive) fs.rmdirSync(at(path));
      else fs.rmSync(at(path), { recursive: options?.recursive ?? false, force: options?.force ?? false });
    },
    async mv(from, to) {
      try {
        fs.renameSync(at(from), at(to));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
        fs.cpSync(at(from), at(to), { recursive: true, verbatimSymlinks: true });
        fs.rmSync(at(from), { recursive: true });
      }
    },
    chmod: async (path, mode) => fs.chmodSync(at(path), mode),
    symlink: async (target, path) => fs.symlinkSync(isAbsolute(target) ? at(target) : target, at(path)),
    readlink: async (path) => toShell(fs.readlinkSync(at(path))),
    realpath: async (path) => toShell(fs.realpathSync(at(path))),
    utimes: async (path, accessed, modified) => fs.utimesSync(at(path), accessed, modified),
  };
}
