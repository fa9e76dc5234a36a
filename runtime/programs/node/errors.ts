/** Errors as Node makes them: a `code`, which the first line of the stack shows too. */

export function codedError(Type: new (message: string) => Error, code: string, message: string): Error {
  const error = Object.assign(new Type(message), { code });
  error.stack = error.stack?.replace(/^\w+/, `$& [${code}]`);
  return error;
}

export function invalidType(name: string, expected: string, actual: unknown): Error {
  const message = `The "${name}" argument must be ${expected}. Received ${describe(actual)}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

export function invalidValue(name: string, actual: unknown, reason = 'is invalid'): Error {
  const shown = typeof actual === 'string' ? `'${actual}'` : String(actual);
  const message = `The ${name.includes('.') ? 'property' : 'argument'} '${name}' ${reason}. Received ${shown}`;
  return codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
}

export function outOfRange(name: string, range: string, actual: unknown): Error {
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${String(actual)}`;
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

export function requireFunction(
  name: string,
  value: unknown,
): asserts value is (...args: unknown[]) => unknown {
  if (typeof value !== 'function') throw invalidType(name, 'of type function', value);
}

export function abortError(signal?: AbortSignal): Error {
  const error = new Error('The operation was aborted', { cause: signal?.reason });
  return Object.assign(error, { code: 'ABORT_ERR', name: 'AbortError' });
}

export function unavailable(api: string): Error {
  const message = `${api} is not available in the embedded runtime.`;
  return codedError(Error, 'ERR_NOT_IN_EMBEDDED_RUNTIME', message);
}

/** Stand-ins for what a module lacks. They can be imported, and say what they are when called. */
export function lacking(module: string, names: string): Record<string, () => never> {
  const entries = names.split(/\s+/).map((name) => [
    name,
    function (): never {
      throw unavailable(`${module}.${name}`);
    },
  ]);
  return Object.fromEntries(entries);
}

/** Gives classes back the names that the minifier took, since programs print and compare them. */
export function named<Classes extends object>(classes: Classes): Classes {
  for (const [value, type] of Object.entries(classes)) Object.defineProperty(type, 'name', { value });
  return classes;
}

export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  const shown =
    typeof value === 'string' ? `'${value.length > 28 ? `${value.slice(0, 25)}...` : value}'` : String(value);
  return `type ${typeof value} (${shown}${typeof value === 'bigint' ? 'n' : ''})`;
}
