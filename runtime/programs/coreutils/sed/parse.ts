import { Failure, reasonOf } from '../../../shell/errors.ts';
import { decode, fromByte } from '../../../shell/text.ts';
import { escapeRegex, Regex, translate } from '../../../shell/regex.ts';

export type Address =
  | { type: 'line'; line: number; step?: number }
  | { type: 'last' }
  /** An empty pattern stands for the last one used. */
  | { type: 'match'; regex: Regex | undefined }
  | { type: 'more' | 'multiple'; count: number };

/** Text, a group's number, or a change of case such as `\U`. */
export type Replacement = (string | { group: number } | { case: string })[];

export interface Substitution {
  regex: Regex | undefined;
  replacement: Replacement;
  /** The first match to replace, counted from 1. */
  occurrence: number;
  global: boolean;
  print: boolean;
}

export interface SedCommand {
  name: string;
  from?: Address;
  to?: Address;
  negated: boolean;
  /** The text of a, i and c; a label; a file name; an exit code. */
  text: string;
  /** Where a branch goes, or a block ends. */
  target: number;
  substitution?: Substitution;
  letters?: Map<string, string>;
}

const CONTROLS: Record<string, string> = { a: '\x07', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = /\\(x[\da-fA-F]{1,2}|o[0-7]{1,3}|d\d{1,3}|.)/gs;

/** The character that an escape such as `n` or `x41` stands for, if it is one of those. */
function charOf(escape: string): string | undefined {
  return escape.length > 1
    ? fromByte(parseInt(escape.slice(1), { x: 16, o: 8 }[escape.charAt(0)] ?? 10))
    : CONTROLS[escape];
}

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, escape: string) => charOf(escape) ?? escape);

function parseReplacement(text: string, groups: number): Replacement {
  return text
    .split(new RegExp(`(&)|${ESCAPE.source}`, 's'))
    .flatMap((piece: string | undefined, index): Replacement => {
      if (!piece) return [];
      if (index % 3 === 0) return [piece];
      if (index % 3 === 1) return [{ group: 0 }];
      if (!/^\d$/.test(piece)) return [/^[ULEul]$/.test(piece) ? { case: piece } : (charOf(piece) ?? piece)];
      if (Number(piece) > groups) throw new Failure(`invalid reference \\${piece} on \`s' command's RHS`);
      return [{ group: Number(piece) }];
    });
}

class Parser {
  readonly #script: string;
  readonly #extended: boolean;
  at = 0;

  constructor(script: string, extended: boolean) {
    this.#script = script;
    this.#extended = extended;
  }

  take(pattern: RegExp): string {
    const taken = new RegExp(pattern.source, 'sy').exec(this.#script.slice(this.at))?.[0] ?? '';
    this.at += taken.length;
    return taken;
  }

  /** Up to the next delimiter that no backslash or bracket expression protects. */
  #delimited(delimiter: string, what: string, kind: 'regex' | 'text'): string {
    let text = '';
    for (;;) {
      const bracket = kind === 'regex' && this.take(/\[\^?\]?(?:\[:\w+:\]|[^\]\n])*\]/);
      const token = bracket || this.take(/\\.|[^\n]/);
      if (token === '') throw new Failure(`unterminated ${what}`);
      if (token === delimiter) return text;
      text += token === `\\${delimiter}` && (kind === 'regex' || delimiter !== '&') ? delimiter : token;
    }
  }

  #source(pattern: string): string {
    const plain = pattern
      .replace(/(?:\\x[89a-f][\da-f])+/gi, fromHexEscapes)
      .replace(ESCAPE, (whole, escape: string) => {
        const char = charOf(escape);
        return char === undefined ? whole : /[.*[\]^$\\]/.test(char) ? escapeRegex(char) : char;
      });
    return translate(plain, this.#extended ? 'extended' : 'basic');
  }

  #regex(pattern: string, flags: string): Regex | undefined {
    return pattern === ''
      ? undefined
      : new Regex(this.#source(pattern), `${/m/i.test(flags) ? 'm' : 's'}${/i/i.test(flags) ? 'i' : ''}`);
  }

  address(): Address | undefined {
    const number = this.take(/\d+(~\d+)?|[+~]\d+/);
    if (/^[+~]/.test(number))
      return { type: number.startsWith('+') ? 'more' : 'multiple', count: Number(number.slice(1)) };
    const [line = 0, step] = number.split('~').map(Number);
    if (number) return { type: 'line', line, step };
    if (this.take(/\$/)) return { type: 'last' };
    const delimiter = this.take(/\/|\\./).at(-1);
    return delimiter === undefined
      ? undefined
      : {
          type: 'match',
          regex: this.#regex(this.#delimited(delimiter, 'address regex', 'regex'), this.take(/[IM]*/)),
        };
  }

  substitution(command: SedCommand): void {
    const delimiter = this.take(/[^\n\\]/);
    const pattern = this.#delimited(delimiter, "`s' command", 'regex');
    const replacement = this.#delimited(delimiter, "`s' command", 'text');
    const flags = this.take(/[gpiImM\d]*/);
    if (this.take(/w */)) command.text = this.take(/[^\n]*/);
    if (this.take(/ *[^\s;}#]/)) throw new Failure("unknown option to `s'");
    const groups =
      pattern === ''
        ? 9
        : (this.#source(pattern)
            .replace(/\\./gs, '')
            .match(/\((?!\?)/g)?.length ?? 0);
    command.substitution = {
      regex: this.#regex(pattern, flags),
      replacement: parseReplacement(replacement, groups),
      occurrence: Number(/\d+/.exec(flags)?.[0] ?? 1),
      global: flags.includes('g'),
      print: flags.includes('p'),
    };
  }

  letters(): Map<string, string> {
    const delimiter = this.take(/[^\n\\]/);
    const side = (): string[] => [...unescaped(this.#delimited(delimiter, "`y' command", 'text'))];
    const [from, to] = [side(), side()];
    if (from.length !== to.length) throw new Failure("strings for `y' command are different lengths");
    return new Map(from.map((char, index) => [char, to[index] ?? char]));
  }

  /** The text of a, i or c: on the same line, or after a backslash on the next. */
  text(): string {
    const opening = this.take(/[ \t]*(\\([ \t]*\n)?)?/);
    const text = this.take(/(\\.|[^\n])*/);
    if (text === '' && !opening.includes('\\')) throw new Failure("expected \\ after `a', `c' or `i'");
    return text === '' && !opening.includes('\n') ? '' : `${unescaped(text.replace(/(?<!\\)\\$/, ''))}\n`;
  }
}

/** `\xef\xbb\xbf` names the bytes of one character. */
function fromHexEscapes(escapes: string): string {
  return decode(Uint8Array.from(escapes.split('\\x').slice(1), (hex) => parseInt(hex, 16)));
}

function parseCommand(parser: Parser): SedCommand {
  const from = parser.address();
  const ranged = from && parser.take(/\s*,\s*/);
  const to = ranged ? parser.address() : undefined;
  if (ranged && !to) throw new Failure("unexpected `,'");
  if (from?.type === 'line' && from.line === 0 && !from.step && to?.type !== 'match')
    throw new Failure('invalid usage of line address 0');
  const negated = parser.take(/[ \t]*(![ \t]*)*/).includes('!');
  const name = parser.take(/[^\n;]/);
  const command: SedCommand = { name, from, to, negated, text: '', target: 0 };
  if (name === '') throw new Failure('missing command');
  if (name === 's') parser.substitution(command);
  else if (name === 'y') command.letters = parser.letters();
  else if ('aic'.includes(name)) command.text = parser.text();
  else if (':btT'.includes(name)) command.text = parser.take(/[ \t]*[^\s;}]*/).trim();
  else if ('rw'.includes(name)) command.text = parser.take(/[^\n]*/).trimStart();
  else if ('qQl'.includes(name)) command.text = parser.take(/ *\d*/);
  else if (!'{}=dDFgGhHnNpPxz'.includes(name)) throw new Failure(`unknown command: \`${name}'`);
  if (!'{:'.includes(name) && parser.take(/[ \t]*[^\s;}#]/))
    throw new Failure('extra characters after command');
  return command;
}

export function parseScript(script: string, extended: boolean): SedCommand[] {
  const parser = new Parser(script, extended);
  const commands: SedCommand[] = [];
  const blocks: SedCommand[] = [];
  try {
    for (parser.take(/([\s;]|#[^\n]*)*/); parser.at < script.length; parser.take(/([\s;]|#[^\n]*)*/)) {
      const command = parseCommand(parser);
      if (command.name === '{') blocks.push(command);
      if (command.name === '}') {
        const block = blocks.pop();
        if (!block) throw new Failure("unexpected `}'");
        block.target = commands.length;
      }
      commands.push(command);
    }
    if (blocks.length > 0) throw new Failure("unmatched `{'");
  } catch (error) {
    throw new Failure(`-e expression #1, char ${parser.at}: ${reasonOf(error)}`);
  }
  for (const command of commands.filter(({ name }) => 'btT'.includes(name))) {
    command.target = command.text
      ? commands.findIndex(({ name, text }) => name === ':' && text === command.text)
      : commands.length;
    if (command.target < 0) throw new Failure(`can't find label for jump to \`${command.text}'`);
  }
  return commands;
}
