import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { type Stat, type Visit } from '../../../shell/files.ts';
import { fillFormat, formatTime, pad, unescape } from '../../../shell/format.ts';
import { globRegex } from '../../../shell/glob.ts';
import { folderOf } from '../../../shell/paths.ts';
import { type Dialect, Regex, translate } from '../../../shell/regex.ts';
import { parseDate } from '../date.ts';
import { changeMode, removeEmptyFolder } from './changes.ts';
import { modeText, sizeOf, usageOf } from './facts.ts';

export interface Found extends Visit {
  start: string;
  pruned?: boolean;
}

type Test = (found: Found) => boolean | Promise<boolean>;

const TYPE_LETTERS = { file: 'f', folder: 'd', symlink: 'l' };

const SIZE_UNITS: Record<string, number> = { c: 1, b: 512, k: 1024, M: 2 ** 20, G: 2 ** 30 };

const SUPPORTED = `-name -iname -path -ipath -regex -iregex -regextype -type -maxdepth -mindepth -depth -size -empty -newer -newermt -mtime -mmin
-perm -executable -readable -writable -prune -print -print0 -printf -ls -exec -execdir -delete -quit -true -false -not -and -or`;

/** `+n` is more than n, `-n` fewer, and `n` exactly n. */
function comparison(text: string): (value: number) => boolean {
  if (!/^[-+]?\d+(\.\d+)?$/.test(text)) throw new Failure(`invalid argument \`${text}'`);
  const limit = Math.abs(Number(text));
  return (value) =>
    text.startsWith('+') ? value > limit : text.startsWith('-') ? value < limit : value === limit;
}

function describe(format: string, found: Found, stat: Stat): string {
  const fields: Record<string, string | number> = {
    p: found.shown,
    f: found.name,
    h: folderOf(found.shown),
    P: found.shown.slice(found.start.length).replace(/^\//, ''),
    d: found.depth,
    y: TYPE_LETTERS[found.kind],
    s: sizeOf(stat),
    k: usageOf(stat) / 1024,
    m: (stat.mode & 0o777).toString(8),
    M: modeText(stat),
    u: 'user',
    g: 'user',
    t: formatTime('%c', stat.mtime),
  };
  const times: Record<string, string> = { '@': '%s.%N0', '+': '%F+%T.%N0' };
  const timed = format.replace(/%%|%T(.)/g, (whole, letter?: string) =>
    letter ? formatTime(times[letter] ?? `%${letter}`, stat.mtime) : whole,
  );
  return fillFormat(
    timed,
    (conversion) => {
      if (fields[conversion.type] === undefined)
        throw new Failure(`unsupported -printf directive %${conversion.type}`);
      return pad(String(fields[conversion.type]), conversion);
    },
    () => 0,
    (text) => unescape(text, 'printf'),
  );
}

/** find's expression, compiled to one test. */
export class Expression {
  readonly test: Test;
  /** The commands of `-exec … {} +`, which run at the end. */
  readonly batches: { command: string[]; paths: string[] }[] = [];
  minDepth = 0;
  maxDepth = Infinity;
  contentsFirst = false;
  quit = false;
  readonly #call: Call;
  readonly #words: string[];
  #acts = false;
  #dialect: Dialect | undefined;

  constructor(call: Call, words: string[]) {
    this.#call = call;
    this.#words = [...words];
    const test = words.length > 0 ? this.#either() : () => true;
    if (this.#words.length > 0) throw new Failure("invalid expression; you have too many ')'");
    if (words.includes('-prune') && words.includes('-delete') && !words.includes('-depth')) {
      throw new Failure('-delete turns on -depth, with which -prune does nothing; use -not -path instead');
    }
    const print = this.#acts ? undefined : this.#action(({ shown }) => call.print(`${shown}\n`));
    this.test = async (found) => (await test(found)) && (print?.(found) ?? true);
  }

  #take(...wanted: string[]): boolean {
    return wanted.includes(this.#words[0] ?? '') && this.#words.shift() !== undefined;
  }

  #either(): Test {
    const left = this.#both();
    if (!this.#take('-o', '-or')) return left;
    const right = this.#either();
    return async (found) => (await left(found)) || right(found);
  }

  #both(): Test {
    const left = this.#single();
    if (!this.#take('-a', '-and') && ['-o', '-or', ')', undefined].includes(this.#words[0])) return left;
    const right = this.#both();
    return async (found) => (await left(found)) && right(found);
  }

  #single(): Test {
    if (this.#take('!', '-not')) {
      const inner = this.#single();
      return async (found) => !(await inner(found));
    }
    if (!this.#take('(')) return this.#primary(this.#words.shift() ?? '');
    const inner = this.#either();
    if (!this.#take(')')) throw new Failure("invalid expression; I was expecting to find a ')'");
    return inner;
  }

  #action(act: (found: Found) => Promise<unknown>): Test {
    this.#acts = true;
    return async (found) => (await act(found)) !== false;
  }

  #exec(word: string): Test {
    const end = this.#words.findIndex(
      (next, index) => next === ';' || (next === '+' && this.#words[index - 1] === '{}'),
    );
    if (end < 1) throw new Failure(`missing argument to \`${word}'`);
    const command = this.#words.splice(0, end);
    if (this.#words.shift() === '+' && word === '-exec') {
      const paths: string[] = [];
      this.batches.push({ command: command.slice(0, -1), paths });
      return this.#action(async ({ shown }) => paths.push(shown));
    }
    return this.#action(async ({ shown, name, path }) => {
      const [subject, cwd] = word === '-exec' ? [shown, this.#call.cwd] : [`./${name}`, folderOf(path)];
      return (
        (await this.#call.spawn(
          command.map((part) => part.split('{}').join(subject)),
          { cwd },
        )) === 0
      );
    });
  }

  #primary(word: string): Test {
    const call = this.#call;
    const argument = (): string => {
      const value = this.#words.shift();
      if (value === undefined) throw new Failure(`missing argument to \`${word}'`);
      return value;
    };
    const onStat =
      (check: (stat: Stat) => boolean | Promise<boolean>): Test =>
      async ({ path, kind }) =>
        check(await call.fs[kind === 'symlink' ? 'lstat' : 'stat'](path));
    const flags = word.startsWith('-i') ? 'i' : '';
    switch (word) {
      case '-name':
      case '-iname':
      case '-path':
      case '-ipath':
      case '-wholename': {
        const regex = globRegex(
          argument().replace(/\\.|[()]/g, (token) => (token.length === 1 ? `\\${token}` : token)),
          flags,
        );
        return (found) => regex.test(/^-i?name$/.test(word) ? found.name : found.shown);
      }
      case '-regex':
      case '-iregex': {
        // The default syntax is Emacs's: like the basic one, but + and ? need no backslash.
        const pattern = this.#dialect
          ? argument()
          : argument().replace(/\\.|\[[^\]]*\]|[+?]/g, (token) =>
              token.length === 1 ? `\\${token}` : token,
            );
        const regex = new Regex(`^(?:${translate(pattern, this.#dialect ?? 'basic')})$`, `s${flags}`);
        return ({ shown }) => regex.test(shown);
      }
      case '-type': {
        const letters = argument().split(',');
        if (letters.some((letter) => !/^[fdlbcps]$/.test(letter)))
          throw new Failure(`Unknown argument to -type: ${letters.join()}`);
        return ({ kind }) => letters.includes(TYPE_LETTERS[kind]);
      }
      case '-size': {
        const [, amount = '', unit = ''] = /^(.*?)([cbkMG]?)$/.exec(argument()) ?? [];
        const fits = comparison(amount);
        return onStat((stat) => fits(Math.ceil(sizeOf(stat) / (SIZE_UNITS[unit] ?? 512))));
      }
      case '-mtime':
      case '-ctime':
      case '-mmin':
      case '-cmin': {
        const fits = comparison(argument());
        return onStat(({ mtime }) =>
          fits(
            Math.floor(
              Math.max(0, Date.now() - mtime.getTime()) / (word.endsWith('min') ? 60_000 : 86_400_000),
            ),
          ),
        );
      }
      case '-newer':
      case '-newermt': {
        const given = argument();
        const since = word === '-newermt' ? parseDate(given, new Date()) : undefined;
        return onStat(async ({ mtime }) => mtime > (since ?? (await call.fs.stat(call.path(given))).mtime));
      }
      case '-perm': {
        const given = argument();
        const bits = changeMode(0, given.replace(/^[-/]/, ''), false);
        return onStat(({ mode }) =>
          given.startsWith('/')
            ? (mode & bits) !== 0
            : (mode & (given.startsWith('-') ? bits : 0o777)) === bits,
        );
      }
      case '-executable':
        return onStat((stat) => stat.isDirectory || (stat.mode & 0o100) !== 0);
      case '-empty':
        return async ({ path, kind }) =>
          kind === 'folder'
            ? (await call.fs.readdir(path)).length === 0
            : (await call.fs.lstat(path)).size === 0 && kind === 'file';
      case '-false':
        return () => false;
      case '-prune':
        return (found) => (found.pruned = true);
      case '-quit':
        return this.#action(async () => (this.quit = true));
      case '-print':
      case '-print0':
        return this.#action(({ shown }) => call.print(shown + (word === '-print' ? '\n' : '\0')));
      case '-printf':
      case '-ls': {
        const format = word === '-ls' ? '%6k %M user user %8s %Tb %Te %TR %p\\n' : argument();
        return this.#action(async (found) =>
          call.print(describe(format, found, await call.fs.lstat(found.path))),
        );
      }
      case '-exec':
      case '-execdir':
        return this.#exec(word);
      case '-delete':
        this.contentsFirst = true;
        return this.#action(async ({ path, shown, kind }) => {
          if (shown !== '.')
            await call.attempt(`cannot delete ‘${shown}’`, () =>
              kind === 'folder' ? removeEmptyFolder(call, path) : call.fs.rm(path),
            );
        });
      case '-maxdepth':
      case '-mindepth': {
        const depth = argument();
        if (!/^\d+$/.test(depth))
          throw new Failure(`Expected a positive decimal integer argument to ${word}, but got ‘${depth}’`);
        this[word === '-maxdepth' ? 'maxDepth' : 'minDepth'] = Number(depth);
        return () => true;
      }
      case '-regextype':
        this.#dialect = /extended|egrep|awk/.test(argument()) ? 'extended' : 'basic';
        return () => true;
      case '-depth':
        this.contentsFirst = true;
        return () => true;
      case '-true':
      case '-readable':
      case '-writable':
      case '-xdev':
        return () => true;
      default:
        if (word.startsWith('-'))
          throw new Failure(`unsupported predicate \`${word}'\nIn this sandbox: ${SUPPORTED}`);
        throw new Failure(
          word
            ? `paths must precede expression: \`${word}' (is a pattern missing its quotes?)`
            : 'expected an expression',
        );
    }
  }
}
