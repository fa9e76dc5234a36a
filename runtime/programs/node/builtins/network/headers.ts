import { HEADER_NAME, HEADER_VALUE } from '../../../../kernel/http-wire.ts';
import { codedError } from '../../errors.ts';

export type HeaderValue = string | number | string[];

/** An object, a list of pairs, or names and values in turn. */
export type GivenHeaders = Record<string, HeaderValue> | HeaderValue[];

export function validateHeaderName(name: string, label = 'Header name'): void {
  if (typeof name === 'string' && HEADER_NAME.test(name)) return;
  throw codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined)
    throw codedError(
      TypeError,
      'ERR_HTTP_INVALID_HEADER_VALUE',
      `Invalid value "undefined" for header "${name}"`,
    );
  if (!HEADER_VALUE.test(String(value)))
    throw codedError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
}
