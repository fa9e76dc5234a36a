import ignore, { type Ignore } from 'ignore';
import { withoutBom } from '../../common/encodings.ts';
import { readTextIfThere } from './files.ts';
import type { ShellFs } from './host.ts';
import { ancestorsOf, folderOf, isWithin, joinPath, relativePath } from './paths.ts';

/** The .gitignore files from `root` down. */
export class IgnoreRules {
  readonly #fs: ShellFs;
  readonly #root: string;
  readonly #byFolder = new Map<string, Ignore | undefined>();

  constructor(fs: ShellFs, root: string) {
    this.#fs = fs;
    this.#root = root;
  }

  async #rulesIn(folder: string): Promise<Ignore | undefined> {
    if (!this.#byFolder.has(folder)) {
      const local =
        folder === this.#root
          ? await readTextIfThere(this.#fs, joinPath(folder, '.git/info/exclude'))
          : undefined;
      const listed = await readTextIfThere(this.#fs, joinPath(folder, '.gitignore'));
      const text = `${local ?? ''}\n${withoutBom(listed ?? '')}`;
      this.#byFolder.set(
        folder,
        text.trim() ? ignore({ ignorecase: false, allowRelativePaths: true }).add(text) : undefined,
      );
    }
    return this.#byFolder.get(folder);
  }

  /** The nearest file with an opinion decides. */
  async ignores(path: string, isFolder: boolean): Promise<boolean> {
    for (const folder of ancestorsOf(folderOf(path)).filter((ancestor) => isWithin(this.#root, ancestor))) {
      const verdict = (await this.#rulesIn(folder))?.test(relativePath(folder, path) + (isFolder ? '/' : ''));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }
}
