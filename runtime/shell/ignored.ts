import { withoutBom } from '../../common/encodings.ts';
import { lazyGitignores } from '../../common/gitignore.ts';
import { readTextIfThere } from './files.ts';
import type { ShellFs } from './host.ts';
import { isWithin, joinPath, relativePath } from './paths.ts';

/** The .gitignore files from `root` down, and the repository's own list. */
export class IgnoreRules {
  readonly #root: string;
  readonly #ignores: (path: string) => Promise<boolean>;

  constructor(fs: ShellFs, root: string) {
    const read = async (path: string): Promise<string> =>
      withoutBom((await readTextIfThere(fs, joinPath(root, path))) ?? '');
    this.#root = root;
    this.#ignores = lazyGitignores(
      async (folder) =>
        `${folder ? '' : await read('.git/info/exclude')}\n${await read(`${folder}.gitignore`)}`,
    );
  }

  async ignores(path: string, isFolder: boolean): Promise<boolean> {
    if (path === this.#root || !isWithin(this.#root, path)) return false;
    return this.#ignores(relativePath(this.#root, path) + (isFolder ? '/' : ''));
  }
}
