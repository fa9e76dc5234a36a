import { toLatin1 } from '../../../common/bytes.ts';
import { globRegex, hasWildcard } from '../../shell/glob.ts';
import { isWithin, relativePath, resolvePath } from '../../shell/paths.ts';
import { encode } from '../../shell/text.ts';
import type { Snapshot } from './index-file.ts';
import { fatal, type Repository } from './repository.ts';

/** The paths that a command's arguments pick out: folders, globs, and exclusions such as ':!dist'. */
export class Pathspec {
  readonly #rules: { spec: string; excludes: boolean; test(path: string): boolean }[];

  constructor(repo: Repository, specs: string[]) {
    this.#rules = specs.map((spec) => {
      const [, magic = '', name = ''] = /^(:\(exclude\)|:[!^/]|)(.*)$/s.exec(spec) ?? [];
      const absolute = resolvePath(magic === ':/' ? repo.root : repo.call.cwd, name);
      if (spec === '' || !isWithin(repo.root, absolute))
        throw fatal(`'${spec}' is outside repository at '${repo.root}'`);
      const base = relativePath(repo.root, absolute);
      const glob = hasWildcard(base) ? globRegex(base) : undefined;
      return {
        spec,
        excludes: magic !== '' && magic !== ':/',
        test: (path: string) => isWithin(base, path) || !!glob?.test(path),
      };
    });
  }

  matches(path: string): boolean {
    const wanted = this.#rules.filter((rule) => !rule.excludes);
    return (
      (wanted.length === 0 || wanted.some((rule) => rule.test(path))) &&
      !this.#rules.some((rule) => rule.excludes && rule.test(path))
    );
  }

  select(files: Snapshot): Snapshot {
    return new Map([...files].filter(([path]) => this.matches(path)));
  }

  /** `base`, but with the matching paths as they are in `source`. */
  overlay(base: Snapshot, source: Snapshot): Snapshot {
    return new Map([...[...base].filter(([path]) => !this.matches(path)), ...this.select(source)]);
  }

  /** The arguments that match none of these paths. */
  unmatched(paths: string[]): string[] {
    return this.#rules.filter((rule) => !rule.excludes && !paths.some(rule.test)).map((rule) => rule.spec);
  }
}

/** As git prints a path: quoted and in octal, if it is not plain ASCII. */
export function quotePath(path: string): string {
  if (!/[^ -~]|["\\]/.test(path)) return path;
  const escape = (char: string): string =>
    /["\\\t\n]/.test(char)
      ? JSON.stringify(char).slice(1, -1)
      : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${toLatin1(encode(path)).replace(/[^ -~]|["\\]/g, escape)}"`;
}

/** From the current folder. A folder keeps its final slash. */
export function fromHere(repo: Repository, path: string): string {
  return (relativePath(`/${repo.prefix}`, `/${path}`) || '.') + (path.endsWith('/') ? '/' : '');
}
