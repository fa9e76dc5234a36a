import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';

/** `digits` divided by ten to the power `scale`. */
interface Decimal {
  digits: bigint;
  scale: number;
}

const whole = (value: bigint | boolean): Decimal => ({ digits: BigInt(value), scale: 0 });
const atScale = ({ digits, scale }: Decimal, wanted: number): bigint =>
  wanted >= scale ? digits * 10n ** BigInt(wanted - scale) : digits / 10n ** BigInt(scale - wanted);
const rescaled = (value: Decimal, scale: number): Decimal => ({ digits: atScale(value, scale), scale });

function show({ digits, scale }: Decimal): string {
  if (digits === 0n || scale === 0) return String(digits);
  const text = String(digits < 0 ? -digits : digits).padStart(scale, '0');
  return `${digits < 0 ? '-' : ''}${text.slice(0, -scale)}.${text.slice(-scale)}`;
}

function apply(operator: string, a: Decimal, b: Decimal, scale: number): Decimal {
  const common = Math.max(a.scale, b.scale);
  const [x, y] = [atScale(a, common), atScale(b, common)];
  if (y === 0n && '/%'.includes(operator)) throw new Failure('Divide by zero');
  switch (operator) {
    case '+':
      return { digits: x + y, scale: common };
    case '-':
      return { digits: x - y, scale: common };
    case '*':
      return rescaled(
        { digits: a.digits * b.digits, scale: a.scale + b.scale },
        Math.min(a.scale + b.scale, Math.max(scale, common)),
      );
    case '/':
      return { digits: (x * 10n ** BigInt(scale)) / y, scale };
    case '%':
      return apply(
        '-',
        a,
        { digits: apply('/', a, b, scale).digits * b.digits, scale: scale + b.scale },
        scale,
      );
    case '^': {
      const exponent = atScale(b, 0);
      const size = exponent < 0 ? -exponent : exponent;
      const power = { digits: a.digits ** size, scale: a.scale * Number(size) };
      return exponent < 0
        ? apply('/', whole(1n), power, scale)
        : rescaled(power, Math.min(power.scale, Math.max(scale, a.scale)));
    }
    default:
      return whole(operator === '!=' ? x !== y : operator.includes(x < y ? '<' : x > y ? '>' : '='));
  }
}

function squareRoot(value: Decimal, scale: number): Decimal {
  const square = atScale(value, 2 * scale);
  if (square < 0) throw new Failure('Square root of a negative number');
  let root = square;
  while (root * root > square) root = (root + square / root) / 2n;
  return { digits: root, scale };
}

const LEVELS = [['<', '>', '<=', '>=', '==', '!='], ['+', '-'], ['*', '/', '%'], ['^']];

function evaluate(source: string, variables: Map<string, Decimal>): Decimal {
  const tokens = source.match(/[\d.]+|\w+|[<>=!]=|\S/g) ?? [];
  const scale = Number(atScale(variables.get('scale') ?? whole(0n), 0));
  const unsupported = new Failure(
    `cannot work out '${source}': this bc has arithmetic, comparisons, variables, scale and sqrt; for more use awk or node`,
  );
  function primary(): Decimal {
    const token = tokens.shift() ?? '';
    if (token === '-') return apply('-', whole(0n), primary(), scale);
    if (/^(\d+\.?\d*|\.\d+)$/.test(token))
      return { digits: BigInt(token.replace('.', '')), scale: token.split('.')[1]?.length ?? 0 };
    if (token === 'sqrt') {
      const value = primary();
      return squareRoot(value, Math.max(scale, value.scale));
    }
    if (/^[a-z]/.test(token)) return variables.get(token) ?? whole(0n);
    const inner = token === '(' && level(0);
    if (!inner || tokens.shift() !== ')') throw unsupported;
    return inner;
  }
  function level(depth: number): Decimal {
    if (depth === LEVELS.length) return primary();
    let value = level(depth + 1);
    while (LEVELS[depth]?.includes(tokens[0] ?? '')) {
      const operator = tokens.shift() ?? '';
      value = apply(operator, value, level(operator === '^' ? depth : depth + 1), scale);
    }
    return value;
  }
  const value = level(0);
  if (tokens.length > 0) throw unsupported;
  return value;
}

export const bc: Tool = async (call) => {
  const options = parseOptions(call.args, 'l|mathlib q|quiet');
  const variables = new Map([['scale', whole(options.has('l') ? 20n : 0n)]]);
  for (const statement of (await call.allLines(options.operands)).flatMap((line) => line.split(';'))) {
    const [, name, source = ''] = /^\s*(?:(?![io]base)(\w+)\s*=(?!=))?(.*)$/s.exec(statement) ?? [];
    if (name) variables.set(name, evaluate(source, variables));
    else if (source !== '' && source !== 'quit') await call.printLines([show(evaluate(source, variables))]);
  }
};
