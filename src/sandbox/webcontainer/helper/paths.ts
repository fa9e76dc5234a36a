import { tmpdir } from 'node:os';
import { join, normalize } from 'node:path';
import { WORKSPACE } from '../../sandbox';
import { FOLDERS } from '../protocol';

/**
 * The shell has the project at /workspace, as it does in the embedded runtime, while the container keeps it
 * under its working directory. So the shell's root is that directory, and only /tmp is shared by name.
 */
export interface Paths {
  root: string;
  toContainer(path: string): string;
  toShell(path: string): string;
  /** For an argument or a variable, which may be a path, or an option that ends in one. */
  inWord(word: string): string;
}

const SHELL_FOLDERS = [WORKSPACE, '/tmp', `/${FOLDERS.home}`];

const within = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

export function pathsFor(root: string): Paths {
  const temp = tmpdir();
  function toContainer(path: string): string {
    const clean = normalize(path);
    // A program prints paths as it knows them, and the next command may use one.
    if (within(root, clean) || within(temp, clean)) return clean;
    return within('/tmp', clean) ? temp + clean.slice('/tmp'.length) : join(root, clean);
  }
  return {
    root,
    toContainer,
    toShell(path) {
      if (within(root, path)) return path.slice(root.length) || '/';
      return within(temp, path) ? `/tmp${path.slice(temp.length)}` : path;
    },
    inWord(word) {
      const [, option = '', path = ''] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? [];
      return SHELL_FOLDERS.some((folder) => within(folder, path)) ? option + toContainer(path) : word;
    },
  };
}
