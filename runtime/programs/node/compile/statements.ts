import { Scanner, stopsAt } from './scanner.ts';

const TOKEN =
  /(?:\s|\/\/.*|\/\*[^]*?\*\/)*([\p{ID_Continue}$\\]+|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|\.\.\.|[^]|$)/uy;
const NAME = /^[\p{ID_Continue}$\\]/u;
const BRACKETS = stopsAt('');
const SEPARATORS = stopsAt('', '[,;\\n]');

/** What starts a statement, when it follows a whole expression on a new line. */
const STATEMENT_START = /^(?!(in|instanceof|extends)\b)([\p{ID_Continue}$"'~]|\+\+|--|!(?!=))/u;

const evaluate = eval;

/** Reads the few kinds of statement that the loader must understand, token by token. */
export class Reader {
  /** Just past the last token taken. */
  at: number;
  readonly #source: string;

  constructor(source: string, at: number) {
    this.#source = source;
    this.at = at;
  }

  /** The next token, and where it starts. */
  peek(): [string, number] {
    TOKEN.lastIndex = this.at;
    const token = TOKEN.exec(this.#source)?.[1] ?? '';
    return [token, TOKEN.lastIndex - token.length];
  }

  take(): string {
    const [token, start] = this.peek();
    this.at = start + token.length;
    return token;
  }

  eat(token: string): boolean {
    return this.peek()[0] === token && this.take() === token;
  }

  expect(token: string): void {
    if (!this.eat(token)) this.fail();
  }

  fail(): never {
    throw Object.assign(new SyntaxError('Unexpected token'), { pos: this.peek()[1] });
  }

  atString(): boolean {
    return /^["']./s.test(this.peek()[0]);
  }

  atName(): boolean {
    return NAME.test(this.peek()[0]);
  }

  string(): string {
    if (!this.atString()) this.fail();
    const literal = this.take();
    return literal.includes('\\') ? (evaluate(literal) as string) : literal.slice(1, -1);
  }

  /** An identifier, or the string that may stand for one in an import or export. */
  name(): string {
    return this.atName() ? this.take() : this.string();
  }

  /** Reads items, with commas between, up to a closing bracket. */
  list<Item>(close: string, item: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.eat(close)) {
      if (!this.eat(',')) items.push(item());
    }
    return items;
  }

  /** Moves past the bracket that closes the one just taken. */
  skipBracketed(): void {
    const scanner = new Scanner(this.#source, BRACKETS, this.at);
    scanner.next();
    this.at = scanner.at;
  }

  /** The names that `const`, `let` or `var`, just taken, declares. */
  declaredNames(): string[] {
    const names = this.#binding();
    while (this.eat(',')) names.push(...this.#binding());
    return names;
  }

  #binding(): string[] {
    const names = this.#pattern();
    if (this.eat('=')) this.#skipExpression();
    return names;
  }

  #pattern(): string[] {
    this.eat('...');
    if (this.eat('[')) return this.list(']', () => this.#binding()).flat();
    if (this.eat('{')) return this.list('}', () => this.#property()).flat();
    return [this.name()];
  }

  #property(): string[] {
    const start = this.at;
    if (this.take() === '[') this.skipBracketed();
    if (!this.eat(':')) this.at = start;
    return this.#binding();
  }

  #skipExpression(): void {
    const scanner = new Scanner(this.#source, SEPARATORS, this.at);
    for (let found; (found = scanner.next());) {
      if (scanner.open.length > 0) continue;
      this.at = scanner.at - 1;
      if (found !== '\n') return;
      const end = scanner.endBefore(this.at);
      const isWhole = scanner.endsExpression(end) && !/^(class|function)$/.test(scanner.wordBefore(end));
      const [, next] = this.peek();
      if (isWhole && STATEMENT_START.test(this.#source.slice(next, next + 11))) return;
    }
    this.at = scanner.at;
  }
}
