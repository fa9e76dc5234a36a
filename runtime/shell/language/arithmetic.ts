import { Failure } from '../errors.ts';
import { Fatal, type Shell } from './shell.ts';
import { endOf, NAME } from './variables.ts';

/** Evaluation is put off, so that `&&`, `||` and `?:` can leave a side alone. */
interface Term {
  value(): bigint;
  assign?(value: bigint): bigint;
}

const TOKEN =
  /\d[\w#@]*|[A-Za-z_]\w*(?:\[(?:[^[\]]|\[[^\]]*\])*\])?|<<=|>>=|\*\*|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S/g;

/** From the loosest to the tightest. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %', '**'].map((level) =>
  level.split(' '),
);

const OPERATORS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
};

const wrap = (value: bigint | boolean): bigint => BigInt.asIntN(64, BigInt(value));

function parseNumber(token: string): bigint | undefined {
  const [, prefix = '', digits = ''] = /^(\d+#|0[xX]|0)?(.*)$/.exec(token) ?? [];
  const base = prefix.endsWith('#') ? parseInt(prefix) : prefix === '0' ? 8 : prefix ? 16 : 10;
  let value = 0n;
  for (const char of digits) {
    const digit = parseInt(char, 36);
    if (!(digit < base)) return undefined;
    value = value * BigInt(base) + BigInt(digit);
  }
  return wrap(value);
}

/** The key that a subscript stands for: itself in an associative array, and otherwise its value. */
export function keyFor(shell: Shell, name: string, subscript: string): string {
  const variable = shell.variables.find(name);
  if (variable?.kind === 'associative') return subscript;
  const index = Number(calculate(shell, subscript));
  return String(index < 0 ? index + endOf(variable) : index);
}

/** Splits `name[subscript]`. Undefined unless the name is a valid one. */
export function parseReference(text: string): { name: string; subscript: string | undefined } | undefined {
  const [, name = '', subscript] = /^([^[]*)(?:\[(.*)\])?$/s.exec(text) ?? [];
  return NAME.test(name) ? { name, subscript } : undefined;
}

/** Bash's 64-bit integer arithmetic, on text whose `$` expansions are already made. */
export function calculate(shell: Shell, text: string, depth = 0): bigint {
  if (/^[1-9]\d{0,17}$/.test(text)) return BigInt(text);
  const tokens = (text.match(TOKEN) ?? []).filter((token) => token !== '"').reverse();
  const fail = (problem: string): never => {
    throw new Failure(`${text.trim()}: ${problem}`);
  };
  const take = (...wanted: string[]): string | undefined =>
    wanted.includes(tokens.at(-1) ?? '') ? tokens.pop() : undefined;
  const store = (target: Term, value: bigint): bigint =>
    target.assign?.(value) ?? fail('attempted assignment to non-variable');

  function apply(operator: string, a: bigint, b: bigint): bigint {
    if (b === 0n && '/%'.includes(operator)) fail('division by 0');
    if (b < 0n && operator === '**') fail('exponent less than 0');
    return wrap(OPERATORS[operator]?.(a, b) ?? fail('syntax error in expression'));
  }

  function variable(name: string, subscript: string | undefined): Term {
    let known: string | undefined;
    const key = (): string =>
      (known ??=
        subscript === undefined ? '0' : keyFor(shell, name, subscript.replace(/^(["'])(.*)\1$/s, '$2')));
    return {
      value() {
        const value = shell.variables.find(name)?.items.get(key()) ?? (subscript ? '' : shell.computed(name));
        if (value === undefined && shell.options.has('nounset'))
          throw new Fatal(`${name}: unbound variable`, 127);
        return depth > 100
          ? fail('expression recursion level exceeded')
          : calculate(shell, value ?? '', depth + 1);
      },
      assign(value) {
        const target = shell.variables.set(name, String(value), key());
        if (subscript !== undefined && target.kind === 'scalar') target.kind = 'indexed';
        return value;
      },
    };
  }

  function primary(): Term {
    const token = tokens.pop() ?? '';
    if (token === '(') {
      const inner = list();
      return take(')') ? inner : fail("missing `)'");
    }
    if (/^\d/.test(token)) {
      const number = parseNumber(token) ?? fail('value too great for base');
      return { value: () => number };
    }
    const { name, subscript } = parseReference(token) ?? fail('syntax error: operand expected');
    const target = variable(name, subscript);
    const step = take('++', '--');
    if (!step) return target;
    const change = step === '++' ? 1n : -1n;
    return { value: () => store(target, target.value() + change) - change };
  }

  function unary(): Term {
    const operator = take('++', '--', '+', '-', '!', '~');
    if (!operator) return primary();
    const operand = unary();
    return {
      value() {
        const value = operand.value();
        if (operator.length === 2) return operand.assign?.(value + (operator === '++' ? 1n : -1n)) ?? value;
        return wrap(
          operator === '-' ? -value : operator === '!' ? !value : operator === '~' ? ~value : value,
        );
      },
    };
  }

  function binary(level: number): Term {
    const operators = LEVELS[level];
    if (!operators) return unary();
    let term = binary(level + 1);
    for (;;) {
      // In `5--3` the two signs are not a decrement.
      const signs = operators.includes('+') && take('++', '--');
      if (signs) tokens.push(...signs);
      const operator = take(...operators);
      if (!operator) return term;
      const [left, right] = [term, binary(operator === '**' ? level : level + 1)];
      if (operator === '&&') term = { value: () => wrap(!!left.value() && !!right.value()) };
      else if (operator === '||') term = { value: () => wrap(!!left.value() || !!right.value()) };
      else term = { value: () => apply(operator, left.value(), right.value()) };
    }
  }

  function assignment(): Term {
    const left = binary(0);
    if (take('?')) {
      const yes = list();
      const no = take(':') ? assignment() : fail("`:' expected for conditional expression");
      return { value: () => (left.value() ? yes : no).value() };
    }
    const operator = take('=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=')?.slice(0, -1);
    if (operator === undefined) return left;
    const right = assignment();
    return {
      value: () => store(left, operator ? apply(operator, left.value(), right.value()) : right.value()),
    };
  }

  function list(): Term {
    const terms = [assignment()];
    while (take(',')) terms.push(assignment());
    return { value: () => terms.reduce((_, term) => term.value(), 0n) };
  }

  if (tokens.length === 0) return 0n;
  const whole = list();
  if (tokens.at(-1) === '.')
    fail('syntax error: invalid arithmetic operator (bash has only integers; use awk or bc)');
  return tokens.length > 0 ? fail('syntax error in expression') : whole.value();
}
