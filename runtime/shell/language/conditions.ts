import type { TestExpression } from 'unbash';
import { Failure } from '../errors.ts';
import { orMissing, type Stat } from '../files.ts';
import { globRegex } from '../glob.ts';
import { resolvePath } from '../paths.ts';
import { escapeRegex, Regex, translate } from '../regex.ts';
import { isDevice } from '../streams.ts';
import { calculate, keyFor, parseReference } from './arithmetic.ts';
import { expandPieces, expandText } from './expand.ts';
import { patternOf } from './fields.ts';
import type { Shell } from './shell.ts';

const FILE_TESTS: Record<string, (stat: Stat) => boolean> = {
  '-e': () => true,
  '-f': (stat) => stat.isFile,
  '-d': (stat) => stat.isDirectory,
  '-s': (stat) => stat.isDirectory || stat.size > 0,
  '-r': (stat) => (stat.mode & 0o444) !== 0,
  '-w': (stat) => (stat.mode & 0o222) !== 0,
  '-x': (stat) => stat.isDirectory || (stat.mode & 0o111) !== 0,
  '-O': () => true,
  '-G': () => true,
};
const UNARY = /^-[a-hknoprstuvwxzGLOS]$/;

const COMPARISONS: Record<string, (a: bigint, b: bigint) => boolean> = {
  '-eq': (a, b) => a === b,
  '-ne': (a, b) => a !== b,
  '-lt': (a, b) => a < b,
  '-le': (a, b) => a <= b,
  '-gt': (a, b) => a > b,
  '-ge': (a, b) => a >= b,
};
const BINARY = /^(==?|!=|<|>|-(eq|ne|lt|le|gt|ge|nt|ot|ef))$/;

async function unary(shell: Shell, operator: string, operand: string): Promise<boolean> {
  if (operator === '-z' || operator === '-n') return (operand === '') === (operator === '-z');
  if (operator === '-o') return shell.options.has(operand);
  if (operator === '-t') {
    const open = shell.descriptors.get(Number(operand));
    return (
      open?.output?.terminal !== undefined ||
      (open?.input?.kind === 'interactive' && shell.options.has('interactive'))
    );
  }
  if (operator === '-v') {
    const { name = operand, subscript = '0' } = parseReference(operand) ?? {};
    const items = shell.variables.find(name)?.items;
    return subscript === '@'
      ? !!items?.size
      : (items?.has(keyFor(shell, name, subscript)) ?? shell.computed(name) !== undefined);
  }
  if (operand === '') return false;
  const path = resolvePath(shell.cwd, operand);
  if (isDevice(path)) return ['-e', '-c', '-r', '-w'].includes(operator);
  if (operator === '-L' || operator === '-h')
    return (await orMissing(shell.fs.lstat(path)))?.isSymbolicLink ?? false;
  const stat = await orMissing(shell.fs.stat(path));
  return stat !== undefined && (FILE_TESTS[operator === '-a' ? '-e' : operator]?.(stat) ?? false);
}

async function binary(
  shell: Shell,
  left: string,
  operator: string,
  right: string,
  toNumber: (text: string) => bigint,
): Promise<boolean> {
  const compare = COMPARISONS[operator];
  if (compare) return compare(toNumber(left), toNumber(right));
  if (operator === '<' || operator === '>') return operator === '<' ? left < right : left > right;
  if (!operator.startsWith('-')) return (left === right) === (operator !== '!=');
  const real = (name: string): Promise<string | undefined> =>
    orMissing(shell.fs.realpath(resolvePath(shell.cwd, name)));
  if (operator === '-ef')
    return (await real(left)) !== undefined && (await real(left)) === (await real(right));
  const time = async (name: string): Promise<number> =>
    (await orMissing(shell.fs.stat(resolvePath(shell.cwd, name))))?.mtime.getTime() ?? -Infinity;
  return operator === '-nt'
    ? (await time(left)) > (await time(right))
    : (await time(left)) < (await time(right));
}

/** `[[ … ]]`. */
export async function evaluateCondition(shell: Shell, expression: TestExpression): Promise<boolean> {
  switch (expression.type) {
    case 'TestGroup':
      return evaluateCondition(shell, expression.expression);
    case 'TestNot':
      return (await evaluateCondition(shell, expression.operand)) === (expression.negations.length % 2 === 0);
    case 'TestLogical': {
      const decisive = expression.operator === '||';
      for (const operand of expression.operands)
        if ((await evaluateCondition(shell, operand)) === decisive) return decisive;
      return !decisive;
    }
    case 'TestUnary':
      return unary(shell, expression.operator, await expandText(shell, expression.operand));
    case 'TestBinary': {
      const { operator, right } = expression;
      const left = await expandText(shell, expression.left);
      const flags = shell.options.has('nocasematch') ? 'i' : '';
      if (operator === '=~') {
        const pattern = patternOf(await expandPieces(shell, right), escapeRegex);
        const match = new Regex(translate(pattern, 'extended'), `s${flags}`).find(left);
        shell.variables.setArray(
          'BASH_REMATCH',
          Array.from(match ?? [], (group) => group ?? ''),
        );
        return match !== undefined;
      }
      if (!operator.endsWith('='))
        return binary(shell, left, operator, await expandText(shell, right), (text) =>
          calculate(shell, text),
        );
      return globRegex(patternOf(await expandPieces(shell, right)), flags).test(left) === (operator !== '!=');
    }
  }
}

function integerOf(text: string): bigint {
  if (!/^\s*[-+]?\d+\s*$/.test(text)) throw new Failure(`${text}: integer expression expected`, 2);
  return BigInt(text);
}

/** The arguments of `test` or `[`. */
export async function evaluateTest(shell: Shell, args: string[]): Promise<boolean> {
  let at = 0;
  async function primary(): Promise<boolean> {
    const [first, second, third] = args.slice(at);
    if (first === undefined) throw new Failure('argument expected', 2);
    at++;
    if (second === undefined) return first !== '';
    if (third !== undefined && BINARY.test(second)) {
      at += 2;
      return binary(shell, first, second, third, integerOf);
    }
    if (first === '!') return !(await primary());
    if (first === '(') {
      const inner = await either();
      if (args[at++] !== ')') throw new Failure("`)' expected", 2);
      return inner;
    }
    if (!UNARY.test(first)) return first !== '';
    at++;
    return unary(shell, first, second);
  }
  async function both(): Promise<boolean> {
    let result = await primary();
    while (args[at] === '-a' && ++at) result = (await primary()) && result;
    return result;
  }
  async function either(): Promise<boolean> {
    let result = await both();
    while (args[at] === '-o' && ++at) result = (await both()) || result;
    return result;
  }
  const result = args.length > 0 && (await either());
  if (at >= args.length) return result;
  throw new Failure(args.length === 2 ? `${args[0]}: unary operator expected` : 'too many arguments', 2);
}
