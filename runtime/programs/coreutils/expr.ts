import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { Regex, translate } from '../../shell/regex.ts';
import { compareText } from '../../shell/text.ts';

const LEVELS = [['|'], ['&'], ['<', '<=', '=', '==', '!=', '>=', '>'], ['+', '-'], ['*', '/', '%'], [':']];
const isInteger = (text: string): boolean => /^-?\d+$/.test(text);
const isTrue = (text: string): boolean => !/^(-?0+)?$/.test(text);

function apply(operator: string, a: string, b: string): string {
  if (operator === '|') return [a, b].find(isTrue) ?? '0';
  if (operator === '&') return isTrue(a) && isTrue(b) ? a : '0';
  if (operator === ':') {
    const match = new Regex(`^(?:${translate(b, 'basic')})`, 's').find(a);
    return b.includes('\\(') ? (match?.[1] ?? '') : String(match?.[0].length ?? 0);
  }
  const numeric = isInteger(a) && isInteger(b);
  if (!'+-*/%'.includes(operator)) {
    const order = numeric ? Number(a) - Number(b) : compareText(a, b);
    return String(
      Number(operator === '!=' ? order !== 0 : operator.includes(order < 0 ? '<' : order > 0 ? '>' : '=')),
    );
  }
  if (!numeric) throw new Failure('non-integer argument', 2);
  const [x, y] = [BigInt(a), BigInt(b)];
  if ('+-*'.includes(operator)) return String(operator === '+' ? x + y : operator === '-' ? x - y : x * y);
  if (y === 0n) throw new Failure('division by zero', 2);
  return String(operator === '/' ? x / y : x % y);
}

export const expr: Tool = async (call) => {
  const words = [...call.args];
  const syntaxError = new Failure('syntax error', 2);
  function primary(): string {
    const word = words.shift();
    if (word === undefined) throw syntaxError;
    if (word === 'length') return String([...primary()].length);
    if (word === 'match') return apply(':', primary(), primary());
    if (word === 'substr')
      return primary()
        .slice(Number(primary()) - 1)
        .slice(0, Number(primary()));
    if (word !== '(') return word;
    const inner = level(0);
    if (words.shift() !== ')') throw syntaxError;
    return inner;
  }
  function level(depth: number): string {
    if (depth === LEVELS.length) return primary();
    let value = level(depth + 1);
    while (LEVELS[depth]?.includes(words[0] ?? ''))
      value = apply(words.shift() ?? '', value, level(depth + 1));
    return value;
  }
  const value = level(0);
  if (words.length > 0) throw syntaxError;
  await call.printLines([value]);
  call.status = isTrue(value) ? 0 : 1;
};
