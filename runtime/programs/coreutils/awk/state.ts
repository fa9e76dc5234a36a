import { Failure } from '../../../shell/errors.ts';
import { fillFormat, formatFloat, formatInteger, pad, unescape } from '../../../shell/format.ts';
import { escapeRegex, Regex, translate } from '../../../shell/regex.ts';

/** Text from the input that looks like a number. It compares as a number, and prints as it was written. */
interface NumericText {
  text: string;
  number: number;
}

/** Undefined is a variable that was never set: both '' and 0. */
export type Value = string | number | NumericText | undefined;
export type Table = Map<string, Value>;

/** A variable. It becomes an array by being used as one, also through a parameter. */
export interface Cell {
  value?: Value;
  table?: Table;
  passedFrom?: Cell;
}

const NUMBER = /^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*/;

export function fromInput(text: string): Value {
  return NUMBER.exec(text)?.[0] === text ? { text, number: Number(text) } : text;
}

export function toNumber(value: Value): number {
  return typeof value === 'string'
    ? Number(NUMBER.exec(value)?.[0] ?? 0)
    : typeof value === 'object'
      ? value.number
      : (value ?? 0);
}

export function isTrue(value: Value): boolean {
  return typeof value === 'string' ? value !== '' : toNumber(value) !== 0;
}

/** The variables and the present record of an awk program. */
export class State {
  locals = new Map<string, Cell>();
  readonly #globals = new Map<string, Cell>();
  readonly #regexes = new Map<string, Regex>();
  #record = '';
  #fields: Value[] = [];

  constructor() {
    const defaults = {
      FS: ' ',
      OFS: ' ',
      RS: '\n',
      ORS: '\n',
      SUBSEP: '\x1c',
      CONVFMT: '%.6g',
      OFMT: '%.6g',
      NR: 0,
      FNR: 0,
      RSTART: 0,
      RLENGTH: -1,
    };
    for (const [name, value] of Object.entries(defaults)) this.set(name, value);
  }

  cell(name: string): Cell {
    const cell = this.locals.get(name) ?? this.#globals.get(name) ?? {};
    if (!this.locals.has(name)) this.#globals.set(name, cell);
    return cell;
  }

  table(name: string): Table {
    let cell = this.cell(name);
    while (cell.passedFrom) cell = cell.passedFrom;
    return (cell.table ??= new Map());
  }

  get(name: string): Value {
    return name === 'NF' ? this.#fields.length : this.cell(name).value;
  }

  set(name: string, value: Value): void {
    if (name === 'NF')
      this.#rebuild(Array.from({ length: toNumber(value) }, (_, index) => this.#fields[index] ?? ''));
    else this.cell(name).value = value;
  }

  setting(name: string): string {
    return this.text(this.get(name));
  }

  field(index: number): Value {
    if (index < 0) throw new Failure(`negative field index $${index}`, 2);
    return index === 0 ? fromInput(this.#record) : (this.#fields[index - 1] ?? '');
  }

  setField(index: number, value: Value): void {
    if (index === 0) {
      this.#record = this.text(value);
      const separator = this.setting('FS');
      const lines = this.setting('RS') === '' ? this.#record.split('\n') : [this.#record];
      this.#fields = lines.flatMap((line) => this.split(line, separator)).map(fromInput);
    } else {
      this.#rebuild(
        Array.from({ length: Math.max(index, this.#fields.length) }, (_, at) =>
          at === index - 1 ? value : (this.#fields[at] ?? ''),
        ),
      );
    }
  }

  #rebuild(fields: Value[]): void {
    this.#fields = fields;
    this.#record = fields.map((field) => this.text(field)).join(this.setting('OFS'));
  }

  split(text: string, separator: string | Regex): string[] {
    if (separator === ' ') return text.match(/[^ \t\n]+/g) ?? [];
    if (text === '') return [];
    if (typeof separator === 'string' && separator.length < 2) return text.split(separator);
    const parts: string[] = [];
    let from = 0;
    for (const match of (typeof separator === 'string' ? this.regex(separator) : separator).findAll(text)) {
      if (match[0] === '') continue;
      parts.push(text.slice(from, match.index));
      from = match.index + match[0].length;
    }
    return [...parts, text.slice(from)];
  }

  regex(pattern: string): Regex {
    let regex = this.#regexes.get(pattern);
    if (!regex) {
      const plain = pattern.replace(/\\([0-7]{1,3}|x[\da-fA-F]{2}|.)/gs, (whole, escape: string) =>
        /^[0-7afnrtvx]/.test(escape) ? escapeRegex(unescape(whole, 'printf')) : whole,
      );
      this.#regexes.set(pattern, (regex = new Regex(translate(plain, 'extended', 'escapes'), 's')));
    }
    return regex;
  }

  text(value: Value, format = 'CONVFMT'): string {
    if (typeof value !== 'number') return typeof value === 'object' ? value.text : (value ?? '');
    return Number.isSafeInteger(value) ? String(value) : this.format(this.setting(format), [value]);
  }

  format(format: string, values: Value[]): string {
    const rest = values.toReversed();
    const next = (): Value => {
      if (rest.length === 0) throw new Failure(`not enough arguments passed to printf("${format}")`, 2);
      return rest.pop();
    };
    return fillFormat(
      format,
      (conversion) => {
        const { type, precision } = conversion;
        if (!/^[cdiouxXeEfFgGs]$/.test(type))
          throw new Failure(`improper conversion in printf("${format}")`, 2);
        const value = next();
        if (type === 's') return pad(this.text(value).slice(0, precision), conversion);
        if (type === 'c')
          return pad(
            typeof value === 'string' ? value.charAt(0) : String.fromCodePoint(toNumber(value)),
            conversion,
          );
        const number = toNumber(value);
        return /[eEfFgG]/.test(type) || !Number.isFinite(number)
          ? formatFloat(number, conversion)
          : formatInteger(BigInt(Math.trunc(number)), conversion);
      },
      () => toNumber(next()),
    );
  }
}
