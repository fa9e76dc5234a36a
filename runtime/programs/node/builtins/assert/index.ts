import { codedError, invalidType, lacking, named, requireFunction } from '../../errors.ts';
import { sourceAt } from '../../process/crash-report.ts';
import { placeOf } from '../../process/stack-traces.ts';
import type { Program } from '../../program.ts';
import { inspect } from '../inspect.ts';
import { AssertionError, type Failure } from './assertion-error.ts';
import { deepEqual, deepIncludes, looselyEqual } from './deep-equal.ts';

type Message = string | Error | undefined;
type Caught = { thrown: unknown } | undefined;

named({ AssertionError });

/** The caller's own message wins. `generated` is ours, where the operator alone does not give one. */
function fail(failure: Failure, message: Message, generated?: string): never {
  if (message instanceof Error) throw message;
  const error = new AssertionError({ ...failure, message: message == null ? generated : String(message) });
  error.generatedMessage = message == null;
  throw error;
}

function comparison(
  operator: string,
  holds: (actual: unknown, expected: unknown) => boolean,
): (...args: unknown[]) => void {
  return function check(...args) {
    if (args.length < 2) {
      throw codedError(
        TypeError,
        'ERR_MISSING_ARGS',
        'The "actual" and "expected" arguments must be specified',
      );
    }
    const [actual, expected, message] = args;
    if (!holds(actual, expected))
      fail({ actual, expected, operator, stackStartFn: check }, message as Message);
  };
}

function matching(operator: 'match' | 'doesNotMatch') {
  return function check(actual: unknown, expected: RegExp, message?: Message): void {
    if (!(expected instanceof RegExp)) throw invalidType('regexp', 'an instance of RegExp', expected);
    const failure = { actual, expected, operator, stackStartFn: check };
    if (typeof actual !== 'string') {
      fail(
        failure,
        message,
        `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`,
      );
    }
    if (expected.test(actual) !== (operator === 'match'))
      fail(failure, message, mismatch(operator === 'match', expected, actual));
  };
}

const mismatch = (wanted: boolean, pattern: RegExp, input: string): string =>
  `The input ${wanted ? 'did not' : 'was expected to not'} match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(input)}\n`;

function attempt(action: unknown): Caught {
  requireFunction('fn', action);
  try {
    action();
    return undefined;
  } catch (thrown) {
    return { thrown };
  }
}

async function attemptAsync(given: unknown): Promise<Caught> {
  const promise = (typeof given === 'function' ? given() : given) as PromiseLike<unknown> | undefined;
  if (typeof promise?.then !== 'function') {
    if (typeof given !== 'function')
      throw invalidType('promiseFn', 'of type function or an instance of Promise', given);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${inspect(promise)}.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  }
  return promise.then(
    () => undefined,
    (thrown: unknown) => ({ thrown }),
  );
}

/** Why what was thrown is not what was expected, if it is not. */
function whyNot(actual: unknown, expected: unknown): string | undefined {
  if (expected instanceof RegExp)
    return expected.test(String(actual)) ? undefined : mismatch(true, expected, String(actual));
  if (typeof expected === 'function') return whyNotBy(actual, expected as (error: unknown) => unknown);
  if (typeof expected !== 'object' || expected === null) {
    throw invalidType('error', 'of type function or an instance of Error, RegExp, or Object', expected);
  }
  if (typeof actual !== 'object' || actual === null)
    return new AssertionError({ actual, expected, operator: 'deepStrictEqual' }).message;

  const { Comparison } = named({
    Comparison: function () {} as unknown as new () => Record<string, unknown>,
  });
  const [has, wants] = [new Comparison(), new Comparison()];
  for (const key of [...Object.keys(expected), ...(expected instanceof Error ? ['name', 'message'] : [])]) {
    const [value, wanted] = [Reflect.get(actual, key), Reflect.get(expected, key)];
    if (key in actual) has[key] = value;
    wants[key] = typeof value === 'string' && wanted instanceof RegExp && wanted.test(value) ? value : wanted;
  }
  if (deepEqual(has, wants, true)) return undefined;
  return new AssertionError({ actual: has, expected: wants, operator: 'deepStrictEqual' }).message;
}

function whyNotBy(actual: unknown, expected: (error: unknown) => unknown): string | undefined {
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
    const got = actual instanceof Error ? actual.constructor.name : inspect(actual, { depth: -1 });
    const said = actual instanceof Error && actual.message ? `\n\nError message:\n\n${actual.message}` : '';
    return `The error is expected to be an instance of "${expected.name}". Received "${got}"${said}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const caught = actual instanceof Error ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${expected.name ? `"${expected.name}" ` : ''}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
}

function expectError(
  operator: 'throws' | 'rejects',
  outcome: Caught,
  expected: unknown,
  message: Message,
): void {
  if (typeof expected === 'string') return expectError(operator, outcome, undefined, expected);
  if (!outcome) {
    const name = (expected as { name?: string } | undefined)?.name;
    const missing = `Missing expected ${operator === 'throws' ? 'exception' : 'rejection'}${name ? ` (${name})` : ''}`;
    fail({ expected, operator }, `${missing}${message ? `: ${message}` : '.'}`);
  }
  const reason = expected == null ? undefined : whyNot(outcome.thrown, expected);
  if (reason) fail({ actual: outcome.thrown, expected, operator }, message, reason);
}

function expectNoError(
  operator: 'doesNotThrow' | 'doesNotReject',
  outcome: Caught,
  expected: unknown,
  message: Message,
): void {
  if (typeof expected === 'string') return expectNoError(operator, outcome, undefined, expected);
  if (!outcome) return;
  const actual = outcome.thrown;
  if (expected && whyNot(actual, expected)) throw actual;
  const unwanted = `Got unwanted ${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${message ? `: ${message}` : '.'}`;
  fail(
    { actual, expected, operator },
    `${unwanted}\nActual message: "${(actual as Error | undefined)?.message}"`,
  );
}

/** The call that is being made from the program's code, as it is written there. */
function callText(program: Program): string | undefined {
  const place = placeOf(new Error().stack);
  const lines =
    place &&
    sourceAt(program, place)
      ?.split('\n')
      .slice(place.line - 1);
  if (!place || !lines) return undefined;
  const start = (lines[0] ?? '').slice(0, place.column - 1).replace(/[\w$.]*$/, '').length;
  const text = lines.slice(0, 20).join('\n').slice(start);
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/(["'`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return text.slice(0, index + 1);
  }
  return undefined;
}

export function createAssert(program: Program): object {
  const truthy = () =>
    function ok(...args: [unknown?, Message?]): void {
      const [actual, message] = args;
      if (actual) return;
      const call = message == null ? callText(program) : undefined;
      const generated = call && `The expression evaluated to a falsy value:\n\n  ${call}\n`;
      const failure = { actual, expected: true, operator: '==', stackStartFn: ok };
      fail(failure, message, args.length === 0 ? 'No value argument passed to `assert.ok()`' : generated);
    };
  const strictOnes = {
    strictEqual: comparison('strictEqual', Object.is),
    notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
    deepStrictEqual: comparison('deepStrictEqual', (a, b) => deepEqual(a, b, true)),
    notDeepStrictEqual: comparison('notDeepStrictEqual', (a, b) => !deepEqual(a, b, true)),
  };
  const common = {
    ...lacking('assert', 'Assert CallTracker'),
    partialDeepStrictEqual: comparison('partialDeepStrictEqual', deepIncludes),
    ...strictOnes,
    AssertionError,
    ok: truthy(),
    match: matching('match'),
    doesNotMatch: matching('doesNotMatch'),
    fail(...args: unknown[]) {
      const [actual, expected, message, operator = '!='] = args;
      if (args.length < 2) fail({ operator: 'fail' }, actual as Message, 'Failed');
      fail({ actual, expected, operator: String(operator) }, message as Message);
    },
    ifError(actual: unknown) {
      if (actual == null) return;
      const said = actual instanceof Error ? actual.message || actual.constructor.name : inspect(actual);
      fail({ actual, expected: null, operator: 'ifError' }, `ifError got unwanted exception: ${said}`);
    },
    throws: (action: unknown, expected?: unknown, message?: Message) =>
      expectError('throws', attempt(action), expected, message),
    doesNotThrow: (action: unknown, expected?: unknown, message?: Message) =>
      expectNoError('doesNotThrow', attempt(action), expected, message),
    rejects: (given: unknown, expected?: unknown, message?: Message) =>
      fromHere(attemptAsync(given).then((outcome) => expectError('rejects', outcome, expected, message))),
    doesNotReject: (given: unknown, expected?: unknown, message?: Message) =>
      fromHere(
        attemptAsync(given).then((outcome) => expectNoError('doesNotReject', outcome, expected, message)),
      ),
  };
  const strict = Object.assign(truthy(), common, {
    equal: strictOnes.strictEqual,
    notEqual: strictOnes.notStrictEqual,
    deepEqual: strictOnes.deepStrictEqual,
    notDeepEqual: strictOnes.notDeepStrictEqual,
  });
  return Object.assign(common.ok, common, {
    equal: comparison('==', looselyEqual),
    notEqual: comparison('!=', (a, b) => !looselyEqual(a, b)),
    deepEqual: comparison('deepEqual', (a, b) => deepEqual(a, b, false)),
    notDeepEqual: comparison('notDeepEqual', (a, b) => !deepEqual(a, b, false)),
    strict: Object.assign(strict, { strict }),
  });
}

/** An assertion that fails later still points at the line that made it. */
function fromHere(checked: Promise<void>): Promise<void> {
  const here = new Error();
  return checked.catch((error: unknown) => {
    if (error instanceof AssertionError && !placeOf(error.stack))
      error.stack += here.stack?.replace(/^Error/, '') ?? '';
    throw error;
  });
}
