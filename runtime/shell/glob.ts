import { entriesOf, isFolder, orMissing } from './files.ts';
import type { ShellFs } from './host.ts';
import { joinPath, resolvePath } from './paths.ts';
import { bracketAt, escapeRegex } from './regex.ts';
import { compareText } from './text.ts';

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]()|!+@^-]/g, '\\$&');
}

export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.+\]|[+@!]\(/s.test(pattern.replace(/\\./gs, '_'));
}

/** The choices in `(a|b)`, where `open` is the parenthesis, and the index of the one that closes it. */
function choicesAt(pattern: string, open: number): { choices: string[]; close: number } | undefined {
  const choices: string[] = [];
  for (let at = open + 1, start = at, depth = 0; at < pattern.length; at++) {
    const char = pattern[at];
    if (char === '\\') at++;
    else if (char === '(') depth++;
    else if (char === ')' && depth > 0) depth--;
    else if (depth === 0 && (char === '|' || char === ')')) {
      choices.push(pattern.slice(start, at));
      if (char === ')') return { choices, close: at };
      start = at + 1;
    }
  }
  return undefined;
}

/** A shell pattern, extglob included, as the source of a regex with the flags `su`. */
export function globSource(pattern: string): string {
  let source = '';
  for (let at = 0; at < pattern.length; at++) {
    const char = pattern.charAt(at);
    const group = '?*+@!'.includes(char) && pattern[at + 1] === '(' && choicesAt(pattern, at + 1);
    const bracket = char === '[' && bracketAt(pattern.slice(at).replace(/^\[!/, '[^'), 'escapes');
    if (group) {
      const any = `(?:${group.choices.map(globSource).join('|')})`;
      if (char === '!') source += `(?!${any}${globSource(pattern.slice(group.close + 1))}$).*`;
      else source += any + (char === '@' ? '' : char);
      at = group.close;
    } else if (bracket) {
      // A range that runs backwards matches nothing, where JavaScript would throw.
      source += bracket.source.replace(/(?<![\\{]\w*)(\w)-(\w)/g, (range, from, to) =>
        from > to ? '' : range,
      );
      at += bracket.length - 1;
    } else if (char === '*') source += source.endsWith('[^]*') ? '' : '[^]*';
    else if (char === '?') source += '.';
    else source += escapeRegex(char === '\\' && at + 1 < pattern.length ? pattern.charAt(++at) : char);
  }
  return source;
}

/** Matches a whole string. `*` crosses slashes. */
export function globRegex(pattern: string, flags = ''): RegExp {
  return new RegExp(`^${globSource(pattern)}$`, `su${flags}`);
}

export interface GlobRules {
  dotglob: boolean;
  globstar: boolean;
  nocaseglob: boolean;
}

/** The paths that match, sorted, spelled as the pattern spells them. */
export async function expandGlob(
  fs: ShellFs,
  cwd: string,
  pattern: string,
  rules: GlobRules,
): Promise<string[]> {
  const found = new Set<string>();
  async function search(shown: string, [part, ...rest]: string[]): Promise<void> {
    const path = resolvePath(cwd, shown);
    if (part === undefined) {
      if (await orMissing(fs.lstat(path))) found.add(shown);
    } else if (part === '' && rest.length === 0) {
      if (shown !== '' && (await isFolder(fs, path))) found.add(joinPath(shown, ''));
    } else if (!hasWildcard(part)) {
      await search(joinPath(shown, part.replace(/\\(.)/gs, '$1')), rest);
    } else {
      const deep = part === '**' && rules.globstar;
      const regex = globRegex(part, rules.nocaseglob ? 'i' : '');
      if (deep && rest.length > 0) await search(shown, rest);
      for (const { name, kind } of (await orMissing(entriesOf(fs, path))) ?? []) {
        if (!regex.test(name) || (name.startsWith('.') && !rules.dotglob && !/^\\?\./.test(part))) continue;
        if (rest.length === 0) found.add(joinPath(shown, name));
        else if (!deep && kind !== 'file') await search(joinPath(shown, name), rest);
        if (deep && kind === 'folder') await search(joinPath(shown, name), [part, ...rest]);
      }
    }
  }
  await search(pattern.startsWith('/') ? '/' : '', pattern.replace(/^\/+/, '').split('/'));
  return [...found].sort(compareText);
}
