import { Failure } from '../../../shell/errors.ts';
import { unescape } from '../../../shell/format.ts';

export type Target =
  | { type: 'variable'; name: string }
  | { type: 'element'; name: string; keys: Expression[] }
  | { type: 'field'; index: Expression };

export type Expression =
  | Target
  | { type: 'constant'; value: string | number }
  | { type: 'regex'; pattern: string }
  | { type: 'group'; items: Expression[] }
  | { type: 'assign'; operator: string; target: Target; value: Expression }
  | { type: 'step'; target: Target; change: number; gives: 'old' | 'new' }
  | { type: 'unary'; operator: string; operand: Expression }
  | { type: 'binary'; operator: string; left: Expression; right: Expression }
  | { type: 'choice'; test: Expression; yes: Expression; no: Expression }
  | { type: 'in'; keys: Expression[]; name: string }
  | { type: 'call'; name: string; args: Expression[] }
  | { type: 'getline'; target?: Target; file?: Expression; command?: Expression };

export type Statement =
  | { type: 'expression'; expression: Expression }
  | { type: 'block'; body: Statement[] }
  | { type: 'print' | 'printf'; args: Expression[]; redirect?: { operator: string; to: Expression } }
  | { type: 'if'; test: Expression; yes: Statement; no?: Statement }
  | {
      type: 'loop';
      start?: Expression;
      test?: Expression;
      step?: Expression;
      body: Statement;
      runsFirst?: boolean;
    }
  | { type: 'each'; variable: string; name: string; body: Statement }
  | { type: 'delete'; name: string; keys?: Expression[] }
  | { type: 'jump'; to: Jump; value?: Expression };

export type Jump = 'break' | 'continue' | 'next' | 'nextfile' | 'exit' | 'return';

export interface Rule {
  from?: Expression;
  to?: Expression;
  action: Statement;
}

export interface Program {
  begin: Statement[];
  rules: Rule[];
  end: Statement[];
  functions: Map<string, { parameters: string[]; body: Statement }>;
}

const JUMPS: Jump[] = ['break', 'continue', 'next', 'nextfile', 'exit', 'return'];
const KEYWORDS = new Set([
  ...JUMPS,
  ...'BEGIN END function if else while for do in delete print printf getline'.split(' '),
]);
const SPACE = /(?:[ \t\r]|\\\n|#[^\n]*)*/y;
const TOKEN =
  /\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+|[A-Za-z_]\w*|"(?:\\.|[^"\\\n])*"|\*\*=?|&&|\|\||\+\+|--|>>|!~|[-+*/%^<>=!]=|./sy;
const REGEX = /\/((?:\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\n])*\]|[^/\n])*)\//y;

export const isTarget = (expression: Expression): expression is Target =>
  ['variable', 'element', 'field'].includes(expression.type);
const isName = (token: string): boolean => /^[A-Za-z_]/.test(token) && !KEYWORDS.has(token);

class Parser {
  readonly #source: string;
  #start = 0;
  #end = 0;
  #token = '';
  /** In the arguments of print, `>` is a redirection. */
  #printing = false;

  constructor(source: string) {
    this.#source = source;
    this.#advance();
  }

  #matchAt(pattern: RegExp, index: number): RegExpExecArray | null {
    pattern.lastIndex = index;
    return pattern.exec(this.#source);
  }

  #advance(): string {
    const token = this.#token;
    this.#start = this.#end + (this.#matchAt(SPACE, this.#end)?.[0].length ?? 0);
    this.#token = this.#matchAt(TOKEN, this.#start)?.[0] ?? '';
    this.#end = this.#start + this.#token.length;
    return token;
  }

  #fail(): never {
    const line = this.#source.slice(0, this.#start).split('\n').length;
    throw new Failure(`line ${line}: syntax error at or near ${this.#token.trim() || 'end of line'}`, 2);
  }

  #at(...tokens: string[]): boolean {
    return tokens.includes(this.#token);
  }

  #take(...tokens: string[]): string | undefined {
    if (!this.#at(...tokens)) return undefined;
    const token = this.#advance();
    if ([',', '{', '&&', '||', '?', ':'].includes(token)) this.#skip('\n');
    return token;
  }

  #expect(token: string): void {
    if (!this.#take(token)) this.#fail();
  }

  #skip(...tokens: string[]): void {
    while (this.#at(...tokens)) this.#advance();
  }

  #name(): string {
    return isName(this.#token) ? this.#advance() : this.#fail();
  }

  program(): Program {
    const program: Program = { begin: [], rules: [], end: [], functions: new Map() };
    for (this.#skip('\n', ';'); !this.#at(''); this.#skip('\n', ';')) {
      if (this.#take('BEGIN')) program.begin.push(this.#block());
      else if (this.#take('END')) program.end.push(this.#block());
      else if (this.#take('function')) {
        const name = this.#name();
        const parameters = this.#list('(', ')').map((parameter) =>
          parameter.type === 'variable' ? parameter.name : this.#fail(),
        );
        this.#skip('\n');
        program.functions.set(name, { parameters, body: this.#block() });
      } else {
        const from = this.#at('{') ? undefined : this.#expression();
        const to = this.#take(',') ? this.#expression() : undefined;
        program.rules.push({ from, to, action: this.#at('{') ? this.#block() : { type: 'print', args: [] } });
      }
    }
    return program;
  }

  #block(): Statement {
    const body: Statement[] = [];
    this.#expect('{');
    for (this.#skip('\n', ';'); !this.#take('}'); this.#skip('\n', ';')) body.push(this.#statement());
    return { type: 'block', body };
  }

  #condition(): Expression {
    return this.#list('(', ')')[0] ?? this.#fail();
  }

  #statement(): Statement {
    this.#skip('\n');
    if (this.#at('{')) return this.#block();
    if (this.#take(';')) return { type: 'block', body: [] };
    if (this.#take('while')) return { type: 'loop', test: this.#condition(), body: this.#statement() };
    if (this.#take('for')) return this.#for();
    if (this.#take('if')) {
      const [test, yes] = [this.#condition(), this.#statement()];
      this.#skip('\n', ';');
      return { type: 'if', test, yes, no: this.#take('else') ? this.#statement() : undefined };
    }
    const statement = this.#simpleStatement();
    if (!this.#take(';', '\n') && !this.#at('}')) this.#fail();
    return statement;
  }

  #for(): Statement {
    this.#expect('(');
    const clause = (end: string): Expression | undefined => {
      const expression = this.#at(end) ? undefined : this.#expression();
      if (expression?.type !== 'in' || !this.#at(')') || end === ')') this.#expect(end);
      return expression;
    };
    const start = clause(';');
    const key = start?.type === 'in' && start.keys[0];
    if (key && key.type === 'variable' && this.#take(')'))
      return { type: 'each', variable: key.name, name: start.name, body: this.#statement() };
    return { type: 'loop', start, test: clause(';'), step: clause(')'), body: this.#statement() };
  }

  #simpleStatement(): Statement {
    const ends = (): boolean => this.#at(';', '\n', '}', '', '>', '>>', '|');
    const jump = JUMPS.find((to) => this.#take(to));
    if (jump) return { type: 'jump', to: jump, value: ends() ? undefined : this.#expression() };
    if (this.#take('delete'))
      return { type: 'delete', name: this.#name(), keys: this.#at('[') ? this.#list('[', ']') : undefined };
    if (this.#take('do')) {
      const body = this.#statement();
      this.#skip('\n', ';');
      this.#expect('while');
      return { type: 'loop', body, test: this.#condition(), runsFirst: true };
    }
    const type = (['print', 'printf'] as const).find((word) => this.#take(word));
    if (!type) return { type: 'expression', expression: this.#expression() };
    this.#printing = true;
    const args = ends() ? [] : [this.#expression()];
    while (this.#take(',')) args.push(this.#expression());
    const operator = this.#take('>', '>>', '|');
    const redirect = operator ? { operator, to: this.#concatenation() } : undefined;
    this.#printing = false;
    return { type, args: args.length === 1 && args[0]?.type === 'group' ? args[0].items : args, redirect };
  }

  #list(open: string, close: string): Expression[] {
    const printing = this.#printing;
    this.#printing = false;
    this.#expect(open);
    const items = this.#at(close) ? [] : [this.#expression()];
    while (this.#take(',')) items.push(this.#expression());
    this.#skip('\n');
    this.#printing = printing;
    this.#expect(close);
    return items;
  }

  #expression(): Expression {
    const test = this.#chain(['||'], () => this.#chain(['&&'], () => this.#membership()));
    if (!this.#take('?')) return test;
    const yes = this.#expression();
    this.#expect(':');
    return { type: 'choice', test, yes, no: this.#expression() };
  }

  #chain(operators: string[], operand: () => Expression): Expression {
    let left = operand();
    for (let operator; (operator = this.#take(...operators));)
      left = { type: 'binary', operator, left, right: operand() };
    return left;
  }

  #membership(): Expression {
    const comparisons = ['<', '<=', '==', '!=', '>=', ...(this.#printing ? [] : ['>'])];
    const left = this.#chain(['~', '!~'], () => this.#chain(comparisons, () => this.#piped()));
    return this.#take('in')
      ? { type: 'in', keys: left.type === 'group' ? left.items : [left], name: this.#name() }
      : left;
  }

  #piped(): Expression {
    const command = this.#concatenation();
    if (this.#printing || !this.#take('|')) return command;
    this.#expect('getline');
    return { type: 'getline', command, target: this.#optionalTarget() };
  }

  #concatenation(): Expression {
    const sum = (): Expression =>
      this.#chain(['+', '-'], () => this.#chain(['*', '/', '%'], () => this.#unary()));
    let left = sum();
    while (isName(this.#token) || /^([\d."$(]|!$)/.test(this.#token) || this.#at('++', '--'))
      left = { type: 'binary', operator: ' ', left, right: sum() };
    return left;
  }

  #unary(): Expression {
    const operator = this.#take('!', '-', '+');
    if (operator) return { type: 'unary', operator, operand: this.#unary() };
    const left = this.#postfix();
    return this.#take('^', '**') ? { type: 'binary', operator: '^', left, right: this.#unary() } : left;
  }

  #postfix(): Expression {
    const target = this.#primary();
    if (!isTarget(target)) return target;
    const step = this.#take('++', '--');
    if (step) return { type: 'step', target, change: step === '++' ? 1 : -1, gives: 'old' };
    const operator = this.#take('=', '+=', '-=', '*=', '/=', '%=', '^=');
    if (operator) this.#skip('\n');
    return operator
      ? { type: 'assign', operator: operator.slice(0, -1), target, value: this.#expression() }
      : target;
  }

  #optionalTarget(): Target | undefined {
    const target = isName(this.#token) || this.#at('$') ? this.#primary() : undefined;
    return !target || isTarget(target) ? target : this.#fail();
  }

  #primary(): Expression {
    if (this.#at('(')) return { type: 'group', items: this.#list('(', ')') };
    if (this.#take('$')) return { type: 'field', index: this.#primary() };
    if (this.#take('getline'))
      return {
        type: 'getline',
        target: this.#optionalTarget(),
        file: this.#take('<') ? this.#primary() : undefined,
      };
    const step = this.#take('++', '--');
    if (step)
      return {
        type: 'step',
        target: this.#optionalTarget() ?? this.#fail(),
        change: step === '++' ? 1 : -1,
        gives: 'new',
      };
    if (/^\.?\d/.test(this.#token)) return { type: 'constant', value: Number(this.#advance()) };
    if (/^".*"$/s.test(this.#token))
      return {
        type: 'constant',
        value: unescape(
          this.#advance()
            .slice(1, -1)
            .replace(/\\(.)/g, (whole, char) => (char === '/' ? char : whole)),
          'printf',
        ),
      };
    const regex = this.#matchAt(REGEX, this.#start);
    if (regex) {
      this.#end = this.#start + regex[0].length;
      this.#advance();
      return { type: 'regex', pattern: regex[1] ?? '' };
    }
    const touchesParenthesis = this.#source[this.#end] === '(';
    const name = this.#name();
    if (
      touchesParenthesis ||
      (this.#at('(') && /^(length|substr|split|g?sub|index|match|sprintf|int|to(low|upp)er)$/.test(name))
    )
      return { type: 'call', name, args: this.#list('(', ')') };
    if (name === 'length') return { type: 'call', name, args: [] };
    return this.#at('[') ? { type: 'element', name, keys: this.#list('[', ']') } : { type: 'variable', name };
  }
}

export function parseProgram(source: string): Program {
  return new Parser(source).program();
}
