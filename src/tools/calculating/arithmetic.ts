const MAX_LENGTH = 1000;

const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['e', Math.E],
]);

const { abs, ceil, cos, exp, floor, log, log2, log10, max, min, pow, sin, sqrt, tan } = Math;
const round = (value: number, digits = 0): number => Math.round(value * 10 ** digits) / 10 ** digits;
const FUNCTIONS = new Map<string, (...values: number[]) => number>(
  Object.entries({
    abs,
    ceil,
    cos,
    exp,
    floor,
    ln: log,
    log,
    log2,
    log10,
    max,
    min,
    pow,
    round,
    sin,
    sqrt,
    tan,
  }),
);

const HELP = `Use numbers without separators or units, + - * / % ^, brackets, pi, e and ${[...FUNCTIONS.keys()].join(', ')}.`;

/** Parses by recursive descent, one function for each level of precedence. Nothing is ever run as code. */
export function evaluate(expression: string): number {
  if (expression.length > MAX_LENGTH) throw new Error(`An expression has at most ${MAX_LENGTH} characters.`);
  const tokens = tokensOf(expression);
  const value = sum(tokens);
  if (tokens.length > 0) throw unexpected(tokens[0]);
  if (!Number.isFinite(value)) throw new Error('That has no finite value.');
  return value;
}

function tokensOf(expression: string): string[] {
  const plain = expression
    .toLowerCase()
    .replace(/\*\*/g, '^')
    .replace(/×/g, '*')
    .replace(/÷/g, '/')
    .replace(/−/g, '-')
    .replace(/math\./g, '');
  // In `max(1,000, 5)` nobody can tell whether the comma parts two numbers.
  if (/\d,0\d/.test(plain)) throw unexpected(',');
  return plain.match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[a-z]\w*|\S/gu) ?? [];
}

function sum(tokens: string[]): number {
  let value = product(tokens);
  for (;;) {
    if (take(tokens, '+')) value += product(tokens);
    else if (take(tokens, '-')) value -= product(tokens);
    else return value;
  }
}

function product(tokens: string[]): number {
  let value = signed(tokens);
  for (;;) {
    if (take(tokens, '*')) value *= signed(tokens);
    else if (take(tokens, '/')) value /= divisor(tokens);
    else if (take(tokens, '%')) value %= divisor(tokens);
    else return value;
  }
}

function divisor(tokens: string[]): number {
  const value = signed(tokens);
  if (value === 0) throw new Error('That divides by zero.');
  return value;
}

/** A power binds tighter than a sign, and from the right: -2^2 is -4, and 2^3^2 is 512. */
function signed(tokens: string[]): number {
  if (take(tokens, '-')) return -signed(tokens);
  if (take(tokens, '+')) return signed(tokens);
  const base = atom(tokens);
  return take(tokens, '^') ? base ** signed(tokens) : base;
}

function atom(tokens: string[]): number {
  const token = tokens.shift() ?? '';
  if (token === '(') {
    const value = sum(tokens);
    expect(tokens, ')');
    return value;
  }
  const value = /^\.?\d/.test(token) ? Number(token) : CONSTANTS.get(token);
  return value ?? call(token, tokens);
}

function call(name: string, tokens: string[]): number {
  const compute = FUNCTIONS.get(name);
  if (!compute) throw unexpected(name);
  expect(tokens, '(');
  const values = [sum(tokens)];
  while (take(tokens, ',')) values.push(sum(tokens));
  expect(tokens, ')');
  const most = name === 'min' || name === 'max' ? Infinity : name === 'round' ? 2 : compute.length;
  if (values.length > most) throw new Error(`${name} was given too many numbers.`);
  return compute(...values);
}

function take(tokens: string[], wanted: string): boolean {
  return tokens[0] === wanted && tokens.shift() === wanted;
}

function expect(tokens: string[], wanted: string): void {
  if (!take(tokens, wanted)) throw unexpected(tokens[0]);
}

function unexpected(token: string | undefined): Error {
  return new Error(
    `${token ? `"${token}" is not understood there.` : 'The expression ends too early.'} ${HELP}`,
  );
}
