import type { Call } from '../../shell/call.ts';
import type { Input } from '../../shell/host.ts';
import type { Options } from '../../shell/options.ts';
import { type Dialect, Regex, translate, WORD_CHAR } from '../../shell/regex.ts';
import { encode, splitLines } from '../../shell/text.ts';

/** The options that grep and rg spell alike. */
export const SEARCH_OPTIONS = `e|regexp= f|file= F|fixed-strings i|ignore-case v|invert-match w|word-regexp x|line-regexp c|count
  l|files-with-matches m|max-count= o|only-matching q|quiet|silent n|line-number H|with-filename b|byte-offset a|text
  A|after-context= B|before-context= C|context= color|colour=? line-buffered`;

/** The patterns given with -e and -f, or else the first operand, which is taken from the operands. */
export async function patternsOf(call: Call, options: Options): Promise<string[] | undefined> {
  if (!options.has('e', 'f')) return options.operands.shift()?.split('\n');
  return [
    ...options.all('e').flatMap((pattern) => pattern.split('\n')),
    ...(options.has('f') ? await call.allLines(options.all('f')) : []),
  ];
}

export function compile(patterns: string[], dialect: Dialect, options: Options, ignoreCase: boolean): Regex {
  const inline = (dialect === 'perl' && /^\(\?([ims]+)\)/.exec(patterns[0] ?? '')?.[1]) || '';
  const sources = patterns.map((pattern) =>
    translate(inline ? pattern.replace(/^\(\?[ims]+\)/, '') : pattern, dialect),
  );
  let source = sources.length === 0 ? '(?!)' : `(?:${sources.join('|')})`;
  if (options.has('x')) source = `^${source}$`;
  else if (options.has('w')) source = `(?<!${WORD_CHAR})${source}(?!${WORD_CHAR})`;
  if (dialect === 'perl' && !inline.includes('s'))
    source = source.replace(/\\.|\[(?:\\.|[^\]])*\]|\./gs, (token) => (token === '.' ? '[^\\n]' : token));
  const flags = `s${ignoreCase || inline.includes('i') ? 'i' : ''}${inline.includes('m') ? 'm' : ''}`;
  return new Regex(source, flags, dialect === 'perl' ? 'first' : 'longest');
}

export interface Report {
  /** Whether lines begin with their file's name. */
  named: boolean;
  numbered: boolean;
  /** What ends a line, and what follows a file's name in place of the usual mark. */
  end: string;
  afterName?: string;
  binary: 'mention' | 'skip' | 'text';
  /** Whether `-c` reports files without a match. */
  countsZero: boolean;
  /** Rewrites each match, for `rg -r`. */
  replace?(match: RegExpExecArray): string;
}

/** Searches one input after another, printing as grep does. */
export class Search {
  found = false;
  readonly #call: Call;
  readonly #regex: Regex;
  readonly #options: Options;
  readonly #report: Report;
  readonly #coloured: boolean;
  #printedGroup = false;

  constructor(call: Call, regex: Regex, options: Options, report: Report) {
    this.#call = call;
    this.#regex = regex;
    this.#options = options;
    this.#report = report;
    this.#coloured =
      options.get('color') === 'always' || (!!call.stdout.terminal && options.get('color') !== 'never');
  }

  /** With -q, one match settles it. */
  get settled(): boolean {
    return this.found && this.#options.has('q');
  }

  async scan(input: Input, name: string): Promise<void> {
    const options = this.#options;
    const { named, afterName, countsZero } = this.#report;
    const count = await this.#scanLines(input, name);
    this.found ||= count > 0;
    if (options.has('q')) return;
    if (options.has('l', 'L')) {
      if (count > 0 === options.has('l')) await this.#call.print(name + (afterName ?? '\n'));
    } else if (options.has('c') && (count > 0 || countsZero)) {
      await this.#call.print(`${named ? name + (afterName ?? ':') : ''}${count}\n`);
    }
  }

  async #scanLines(input: Input, name: string): Promise<number> {
    const [options, call, { end, binary }] = [this.#options, this.#call, this.#report];
    const [inverted, silent, tracksOffset] = [
      options.has('v'),
      options.has('q', 'l', 'L', 'c'),
      options.has('b'),
    ];
    const context = (key: string): number =>
      options.has('o') ? 0 : (options.integer(key) ?? options.integer('C') ?? 0);
    const [before, after, separated] = [
      context('B'),
      context('A'),
      options.has('A', 'B', 'C') && !options.has('no-group-separator'),
    ];
    const limit = options.has('q', 'l', 'L') ? 1 : (options.integer('m') ?? Infinity);
    const held: Line[] = [];
    let [count, number, offset, owed, lastPrinted] = [0, 0, 0, 0, -1];
    for (let text; (count < limit || owed > 0) && (text = await call.nextText(input, end));) {
      const isBinary = binary !== 'text' && end === '\n' && text.includes('\0');
      if (isBinary && binary === 'skip') return 0;
      let output = '';
      const emit = (line: Line, mark: string): void => {
        if (separated && this.#printedGroup && line.number !== lastPrinted + 1) output += '--\n';
        output += this.#format(name, line, mark);
        [lastPrinted, this.#printedGroup] = [line.number, true];
      };
      for (const content of splitLines(text, end)) {
        if (count >= limit && owed === 0) break;
        const line = { content, number: ++number, offset };
        if (tracksOffset) offset += encode(content).length + 1;
        if (count < limit && this.#regex.test(content) !== inverted) {
          count++;
          if (silent) continue;
          if (isBinary) {
            await call.printError(`${call.name}: ${name}: binary file matches\n`);
            return count;
          }
          for (const earlier of held.splice(0)) emit(earlier, '-');
          emit(line, ':');
          owed = after;
        } else if (owed > 0) {
          emit(line, '-');
          owed--;
        } else if (before > 0 && held.push(line) > before) held.shift();
      }
      await call.print(output);
    }
    return count;
  }

  #format(name: string, { content, number, offset }: Line, mark: string): string {
    const { named, numbered, afterName, end, replace } = this.#report;
    const paint = (text: string | number, code: string): string =>
      this.#coloured ? `\x1b[${code}m${text}\x1b[0m` : String(text);
    const prefix = (at: number): string =>
      (named ? paint(name, '35') + (afterName ?? mark) : '') +
      (numbered ? paint(number, '32') + mark : '') +
      (this.#options.has('b') ? at + mark : '');
    const only = this.#options.has('o');
    const matches =
      mark === ':' && (only || replace || this.#coloured)
        ? this.#regex.findAll(content).filter((match) => match[0] !== '')
        : [];
    const shown = (match: RegExpExecArray): string => paint(replace?.(match) ?? match[0], '1;31');
    if (only) return matches.map((match) => prefix(offset + match.index) + shown(match) + end).join('');
    const text = matches.reduceRight(
      (rest, match) => rest.slice(0, match.index) + shown(match) + rest.slice(match.index + match[0].length),
      content,
    );
    return prefix(offset) + text + end;
  }
}

interface Line {
  content: string;
  number: number;
  offset: number;
}
