import ignore from 'ignore';
import { readTextIfThere } from '../../shell/files.ts';
import { ancestorsOf } from '../../shell/paths.ts';
import { splitLines } from '../../shell/text.ts';
import type { Repository } from './repository.ts';

export async function isSparse(repo: Repository): Promise<boolean> {
  // `git sparse-checkout` puts its settings in the worktree's own file.
  const own = await readTextIfThere(repo.fs, `${repo.store.gitdir}/config.worktree`);
  const setting = /^\s*sparseCheckout\s*=\s*(\w+)/im.exec(own ?? '')?.[1];
  return (setting ?? (await repo.config('core.sparseCheckout'))) === 'true';
}

/** Tells whether a path belongs in the working tree. Without a sparse checkout, every path does. */
export async function sparsePatterns(repo: Repository): Promise<(path: string) => boolean> {
  const text = await readTextIfThere(repo.fs, `${repo.store.gitdir}/info/sparse-checkout`);
  if (text === undefined || !(await isSparse(repo))) return () => true;
  const lastFirst = splitLines(text)
    .reverse()
    .map((line) => ({
      includes: !line.startsWith('!'),
      pattern: ignore({ ignorecase: false, allowRelativePaths: true }).add(line.replace(/^!/, '')),
    }));
  // Unlike in a .gitignore, what is said of a path counts for more than what is said of a folder above it.
  return (path) => {
    const folders = ancestorsOf(`/${path}`).slice(1, -1);
    const names = [path, ...folders.map((folder) => `${folder.slice(1)}/`)];
    for (const [depth, name] of names.entries()) {
      const above = names[depth + 1];
      const rule = lastFirst.find(
        ({ pattern }) => pattern.ignores(name) && !(above && pattern.ignores(above)),
      );
      if (rule) return rule.includes;
    }
    return false;
  };
}
