import { SUBSTITUTES_FOLDER } from '../contract.ts';
import type { ShellFs } from '../shell/index.ts';
import { isSystemError, systemError } from '../kernel/system-error.ts';
import type { Files, Stat } from './files.ts';
import { parentOf } from './paths.ts';

/** `guarded` says that a rule denies some reading. Without one, git need not ask about each path. */
export function shellFs(files: Files, guarded = false): ShellFs {
  return {
    readFileBuffer: async (path) => files.read(path),
    readDenied: guarded ? (path) => files.readDenied(path) : undefined,
    writeFile: async (path, bytes) => files.write(path, new Uint8Array(bytes)),
    appendFile: async (path, bytes) => files.append(path, new Uint8Array(bytes)),
    stat: async (path) => statOf(files.existing(path).inode),
    lstat: async (path) => statOf(files.existing(path, false).inode),
    readdir: async (path) => files.list(path).map(([name]) => name),
    readdirWithFileTypes: async (path) => files.list(path).map(([name, kind]) => ({ name, ...kindOf(kind) })),
    async mkdir(path, options) {
      if (options?.recursive) files.makeFolders(path);
      else files.makeFolder(path);
    },
    async rm(path, options) {
      try {
        files.remove(path, options?.recursive);
      } catch (error) {
        if (!(options?.force && isSystemError(error) && error.code === 'ENOENT')) throw error;
      }
    },
    async mv(from, to) {
      if (files.find(parentOf(to))?.path === SUBSTITUTES_FOLDER) throw systemError('EROFS');
      files.move(from, to);
    },
    mount: async (from, to) => files.move(from, to),
    chmod: async (path, mode) => files.touch(path, { mode }),
    symlink: async (target, path) => files.makeLink(target, path),
    readlink: async (path) => files.readLink(path),
    realpath: async (path) => files.existing(path).path,
    utimes: async (path, _accessed, modified) => files.touch(path, { mtimeMs: modified.getTime() }),
  };
}

function kindOf(kind: Stat['kind']): { isFile: boolean; isDirectory: boolean; isSymbolicLink: boolean } {
  return { isFile: kind === 'file', isDirectory: kind === 'folder', isSymbolicLink: kind === 'symlink' };
}

function statOf({ kind, mode, size, mtimeMs }: Stat): Awaited<ReturnType<ShellFs['stat']>> {
  return { ...kindOf(kind), mode, size, mtime: new Date(mtimeMs) };
}
