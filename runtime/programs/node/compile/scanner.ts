/**
 * Finds words and operators in JavaScript, passing over strings, comments and regular expressions. It builds no tree
 * and checks nothing, which makes it many times faster than a parser. The engine checks the code afterwards.
 */

const STRINGS: Record<string, RegExp> = {
  '"': /[^"\\\n]*(?:\\(?:\r\n|[^])[^"\\\n]*)*"?/y,
  "'": /[^'\\\n]*(?:\\(?:\r\n|[^])[^'\\\n]*)*'?/y,
};
const TEMPLATE_TEXT = /[^`\\$]*(?:(?:\\[^]|\$(?!\{))[^`\\$]*)*(?:`|\$\{)?/y;
const COMMENT = /\/.*|\*[^]*?(?:\*\/|$)/y;
const REGEX = /(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;

/** Keywords that an expression follows. */
const BEFORE_EXPRESSION =
  /^(return|typeof|instanceof|in|new|delete|void|throw|case|default|do|else|yield|await|extends)$/;
const BEFORE_CONDITION = /^(if|while|for|await|with|switch|catch)$/;

/** What a scanner is to stop at: these whole words, and this pattern of operators. */
export function stopsAt(words: string, operators = '[]'): RegExp {
  const whole = words ? `|\\b(?:${words})(?![\\w$])` : '';
  return new RegExp(`["'\`/(){}[\\]]|${operators}${whole}`, 'g');
}

const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  (code >= 48 && code <= 57) ||
  code === 95 ||
  code === 36 ||
  (code > 160 && code !== 0x2028 && code !== 0x2029 && code !== 0xfeff);

export class Scanner {
  /** Just past what was found last. */
  at: number;
  /** Where each bracket that is still open stands. For a template's `${`, that is the `$`. */
  readonly open: number[] = [];
  /** Where the bracket that closed last was opened. */
  opener = -1;
  /** What `opener` was when each of the open brackets was met. */
  readonly #closedBefore: number[] = [];
  #regexEnd = -1;
  readonly #source: string;
  readonly #stops: RegExp;
  /** Each comment's start, by its end. */
  readonly #comments = new Map<number, number>();

  constructor(source: string, stops: RegExp, at = 0) {
    this.#source = source;
    this.#stops = stops;
    this.at = at;
  }

  /** The next word, an operator's last character, or a closing bracket that this did not see open. '' at the end. */
  next(): string {
    const source = this.#source;
    while (this.#pass(this.#stops)) {
      const char = source[this.at - 1] as string;
      switch (char) {
        case '(':
        case '[':
        case '{':
          this.#closedBefore[this.open.length] = this.opener;
          this.open.push(this.at - 1);
          break;
        case ')':
        case ']':
        case '}':
          if (this.open.length === 0) return char;
          this.opener = this.open.pop() as number;
          if (source[this.opener] === '$') this.#passTemplate();
          break;
        case '"':
        case "'":
          this.#pass(STRINGS[char] as RegExp);
          break;
        case '`':
          this.#passTemplate();
          break;
        case '/':
          this.#passSlash();
          break;
        default: {
          const found = isWordCode(char.charCodeAt(0)) ? this.wordBefore(this.at) : char;
          if (found) return found;
        }
      }
    }
    this.at = source.length;
    return '';
  }

  /** Where the last token before a place ends. */
  endBefore(place: number): number {
    for (let at = place; ;) {
      const comment = this.#comments.get(at);
      if (comment !== undefined) at = comment;
      else if (this.#source.charCodeAt(at - 1) <= 32) at--;
      else return at;
    }
  }

  /** The word that ends here, or '' if there is none or it names a property. */
  wordBefore(end: number): string {
    const source = this.#source;
    let start = end;
    while (isWordCode(source.charCodeAt(start - 1))) start--;
    const before = this.endBefore(start);
    const isProperty =
      source[start - 1] === '#' || (source[before - 1] === '.' && source[before - 2] !== '.');
    return isProperty ? '' : source.slice(start, end);
  }

  /** Whether the token that ends here can be the last of an expression. */
  endsExpression(end: number): boolean {
    const char = this.#source[end - 1] ?? '';
    if (end === this.#regexEnd) return true;
    // As in `1.`, and not in `...`.
    if (char === '.') return /\d/.test(this.#source[end - 2] ?? '');
    if (char === '+' || char === '-') return this.#source[end - 2] === char;
    if (!isWordCode(char.charCodeAt(0))) return /[)\]}"'`]/.test(char);
    const word = this.wordBefore(end);
    if (word === 'of') return !this.#opensCondition(this.open.at(-1) ?? 0);
    return !BEFORE_EXPRESSION.test(word);
  }

  /** Whether this is within the braces of a function. An arrow function may have none. */
  inFunctionBody(): boolean {
    return this.open.some((bracket, depth) => {
      if (this.#source[bracket] !== '{') return false;
      const before = this.#source[this.endBefore(bracket) - 1];
      return before === ')' ? !this.#opensCondition(this.#closedBefore[depth] as number) : before === '>';
    });
  }

  #opensCondition(parenthesis: number): boolean {
    const end = this.endBefore(parenthesis);
    const word = this.wordBefore(end);
    if (word === 'await') return this.wordBefore(this.endBefore(end - word.length)) === 'for';
    return BEFORE_CONDITION.test(word);
  }

  #pass(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const found = pattern.test(this.#source);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  #passTemplate(): void {
    this.#pass(TEMPLATE_TEXT);
    if (this.#source[this.at - 1] === '{') this.open.push(this.at - 2);
  }

  #passSlash(): void {
    const slash = this.at - 1;
    if (this.#pass(COMMENT)) return void this.#comments.set(this.at, slash);
    const end = this.endBefore(slash);
    const before = this.#source[end - 1];
    // Nobody divides an object or a function, so after a brace a statement begins.
    const isRegex =
      before === ')' ? this.#opensCondition(this.opener) : before === '}' || !this.endsExpression(end);
    if (isRegex && this.#pass(REGEX)) this.#regexEnd = this.at;
  }
}
