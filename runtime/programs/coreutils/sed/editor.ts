import { toLatin1 } from '../../../../common/bytes.ts';
import type { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { orMissing } from '../../../shell/files.ts';
import type { Input } from '../../../shell/host.ts';
import type { Regex } from '../../../shell/regex.ts';
import { openOutput, type Output } from '../../../shell/streams.ts';
import { encode } from '../../../shell/text.ts';
import { Records } from '../records.ts';
import type { Address, SedCommand, Replacement, Substitution } from './parse.ts';

function fill(replacement: Replacement, match: RegExpExecArray): string {
  let [text, lasting, once] = ['', 'E', ''];
  const changed = (piece: string, to: string): string =>
    /u/i.test(to) ? piece.toUpperCase() : /l/i.test(to) ? piece.toLowerCase() : piece;
  for (const part of replacement) {
    if (typeof part !== 'string' && 'case' in part) {
      if (/[ul]/.test(part.case)) once = part.case;
      else lasting = part.case;
      continue;
    }
    const piece = changed(typeof part === 'string' ? part : (match[part.group] ?? ''), lasting);
    text += changed(piece.slice(0, 1), once) + piece.slice(1);
    if (piece !== '') once = '';
  }
  return text;
}

/** For the `l` command. */
function unambiguous(text: string): string {
  const names: Record<string, string> = {
    '\\': '\\',
    '\x07': 'a',
    '\b': 'b',
    '\f': 'f',
    '\n': 'n',
    '\r': 'r',
    '\t': 't',
    '\v': 'v',
  };
  const escaped = toLatin1(encode(text)).replace(
    /[^ -[\]-~]/g,
    (char) => `\\${names[char] ?? char.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return `${escaped.replace(/.{69}(?=.)/g, '$&\\\n')}$`;
}

/** How a pass through the script ended. 'again' starts the next pass without reading a line. */
type Ending = 'print' | 'delete' | 'again';

/** Runs a script over a stream of lines, which may span several files. */
export class Editor {
  /** Set by q and Q. */
  exitCode: number | undefined;
  readonly #call: Call;
  readonly #commands: SedCommand[];
  readonly #quiet: boolean;
  readonly #end: string;
  readonly #files = new Map<string, Output>();
  /** The ranges that are open, each with the line it began on. */
  readonly #ranges = new Map<SedCommand, number>();
  #sources: { name: string; records: Records }[] = [];
  #name = '';
  #line = 0;
  #pattern = '';
  #hold = '';
  #endsLine = true;
  #owesLineEnd = false;
  #replaced = false;
  #lastRegex: Regex | undefined;
  #appended = '';
  #output = '';

  constructor(call: Call, commands: SedCommand[], quiet: boolean, end: string) {
    this.#call = call;
    this.#commands = commands;
    this.#quiet = quiet;
    this.#end = end;
  }

  async run(inputs: { name: string; input: Input }[], write: (text: string) => Promise<void>): Promise<void> {
    this.#sources = inputs.map(({ name, input }) => ({ name, records: new Records(this.#call, input) }));
    [this.#line, this.#owesLineEnd] = [0, false];
    this.#ranges.clear();
    for (const command of this.#commands) {
      if (command.from?.type === 'line' && command.from.line === 0 && !command.from.step)
        this.#ranges.set(command, 0);
      const writes = 'sw'.includes(command.name) && command.text !== '' && command.text !== '/dev/stdout';
      if (writes && !this.#files.has(command.text))
        this.#files.set(command.text, await openOutput(this.#call, command.text, 'replace'));
    }
    for (
      let ending: Ending = 'print';
      this.exitCode === undefined && (ending === 'again' || (await this.#read('')));
    ) {
      if (ending !== 'again') this.#replaced = false;
      ending = await this.#pass();
      if (ending === 'print' && !this.#quiet) this.#print(this.#pattern);
      this.#flushAppended();
      if (this.#sources[0]?.records.ready && this.#output.length < 65536 && this.exitCode === undefined)
        continue;
      await write(this.#output);
      this.#output = '';
    }
  }

  async #isLast(): Promise<boolean> {
    while (this.#sources[0] && !(await this.#sources[0].records.hasMore())) this.#sources.shift();
    return this.#sources.length === 0;
  }

  async #read(keep: string): Promise<boolean> {
    const source = (await this.#isLast()) ? undefined : this.#sources[0];
    if (!source) return false;
    this.#pattern = keep + (await source.records.nextUntil(this.#end));
    [this.#name, this.#endsLine] = [source.name, source.records.ending !== ''];
    this.#line++;
    return true;
  }

  #emit(text: string): void {
    this.#output += (this.#owesLineEnd ? this.#end : '') + text;
    this.#owesLineEnd = false;
  }

  /** A last line that had no end gets none, unless more output follows it. */
  #print(text: string): void {
    this.#emit(text + (this.#endsLine ? this.#end : ''));
    this.#owesLineEnd = !this.#endsLine;
  }

  #flushAppended(): void {
    if (this.#appended !== '') this.#emit(this.#appended);
    this.#appended = '';
  }

  #regex(given: Regex | undefined): Regex {
    this.#lastRegex = given ?? this.#lastRegex;
    if (!this.#lastRegex) throw new Failure('no previous regular expression');
    return this.#lastRegex;
  }

  async #matches(address: Address): Promise<boolean> {
    if (address.type === 'last') return this.#isLast();
    if (address.type === 'match') return this.#regex(address.regex).test(this.#pattern);
    if (address.type !== 'line') return false;
    return address.step
      ? this.#line >= address.line && (this.#line - address.line) % address.step === 0
      : this.#line === address.line;
  }

  async #selects(command: SedCommand): Promise<boolean> {
    const { from, to } = command;
    if (!from || !to) return !from || this.#matches(from);
    const open = this.#ranges.get(command);
    const start = open ?? this.#line;
    const lastLine =
      to.type === 'line'
        ? to.line
        : to.type === 'more'
          ? start + to.count
          : to.type === 'multiple'
            ? Math.ceil(start / to.count) * to.count
            : undefined;
    if (open !== undefined && this.#line > (lastLine ?? Infinity))
      return this.#ranges.delete(command) && this.#selects(command);
    if (open === undefined && !(await this.#matches(from))) return false;
    const ends =
      lastLine === undefined
        ? (open !== undefined || to.type === 'last') && (await this.#matches(to))
        : this.#line >= lastLine;
    if (ends) this.#ranges.delete(command);
    else this.#ranges.set(command, start);
    return true;
  }

  #substitute({ regex, replacement, occurrence, global }: Substitution): boolean {
    const pattern = this.#pattern;
    const search = this.#regex(regex);
    if (!search.test(pattern)) return false;
    const matches = search.findAll(pattern).slice(occurrence - 1, global ? undefined : occurrence);
    let [text, from] = ['', 0];
    for (const match of matches) {
      text += pattern.slice(from, match.index) + fill(replacement, match);
      from = match.index + match[0].length;
    }
    this.#pattern = text + pattern.slice(from);
    this.#replaced ||= matches.length > 0;
    return matches.length > 0;
  }

  async #writeTo(name: string): Promise<void> {
    if (name === '/dev/stdout') await this.#call.print(`${this.#pattern}\n`);
    else await this.#files.get(name)?.write(encode(`${this.#pattern}\n`));
  }

  async #pass(): Promise<Ending> {
    for (let at = 0, command; (command = this.#commands[at]); at++) {
      const { name, target } = command;
      if ((await this.#selects(command)) === command.negated) {
        if (name === '{') at = target;
      } else if ('btT'.includes(name)) {
        if (name === 'b' || this.#replaced === (name === 't')) at = target - 1;
        if (name !== 'b') this.#replaced = false;
        await this.#call.yieldToEventLoop();
      } else {
        const ending = await this.#perform(command);
        if (ending) return ending;
      }
    }
    return 'print';
  }

  async #perform(command: SedCommand): Promise<Ending | undefined> {
    const { name, text, substitution, letters } = command;
    const end = this.#end;
    switch (name) {
      case 's':
        if (!substitution || !this.#substitute(substitution)) break;
        if (substitution.print) this.#print(this.#pattern);
        await this.#writeTo(text);
        break;
      case 'd':
        return 'delete';
      case 'D':
        if (!this.#pattern.includes(end)) return 'delete';
        this.#pattern = this.#pattern.slice(this.#pattern.indexOf(end) + 1);
        await this.#call.yieldToEventLoop();
        return 'again';
      case 'n':
      case 'N':
        if (await this.#isLast()) return 'print';
        if (name === 'n' && !this.#quiet) this.#print(this.#pattern);
        this.#flushAppended();
        await this.#read(name === 'N' ? this.#pattern + end : '');
        break;
      case 'q':
      case 'Q':
        this.exitCode = Number(text);
        return name === 'q' ? 'print' : 'delete';
      case 'c':
        if (!this.#ranges.has(command)) this.#emit(text);
        return 'delete';
      case 'a':
        // `$a\` with no text is the idiom for ending a file with a newline.
        this.#endsLine ||= text === '';
        this.#appended += text;
        break;
      case 'r':
        this.#appended += (await orMissing(this.#call.readText(text))) ?? '';
        break;
      case 'w':
        await this.#writeTo(text);
        break;
      default:
        this.#performAtOnce(name, text, letters);
    }
    return undefined;
  }

  #performAtOnce(name: string, text: string, letters: SedCommand['letters']): void {
    const [pattern, hold, end] = [this.#pattern, this.#hold, this.#end];
    if (name === 'p') this.#print(pattern);
    else if (name === 'P') this.#emit(pattern.split(end)[0] + end);
    else if (name === 'i') this.#emit(text);
    else if (name === '=') this.#emit(`${this.#line}\n`);
    else if (name === 'F') this.#emit(`${this.#name}\n`);
    else if (name === 'l') this.#emit(`${unambiguous(pattern)}\n`);
    else if (name === 'y') this.#pattern = Array.from(pattern, (char) => letters?.get(char) ?? char).join('');
    else if (name === 'z') this.#pattern = '';
    else if (name === 'g') this.#pattern = hold;
    else if (name === 'G') this.#pattern += end + hold;
    else if (name === 'h') this.#hold = pattern;
    else if (name === 'H') this.#hold += end + pattern;
    else if (name === 'x') [this.#pattern, this.#hold] = [hold, pattern];
  }
}
