import assert from 'node:assert';
import { inflateSync } from 'fflate';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { faultOf } from '../../fuzz/judge';

function thrownBy(work: () => unknown): Error {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

test('a short message of our own is a clear refusal', () => {
  expect(faultOf(new Error('This link was cut short. Ask for it again.'))).toBeUndefined();
});

test.each([
  ['TypeError', thrownBy(() => [][0].name)],
  ['SyntaxError', thrownBy(() => JSON.parse('{'))],
  ['InvalidCharacterError', thrownBy(() => atob('é'))],
  ['ZodError', thrownBy(() => z.string().parse(1))],
  ['AssertionError', thrownBy(() => assert(false))],
  ["a library's error", thrownBy(() => inflateSync(Uint8Array.of(255, 255)))],
  ["a library's words", new Error(`It was refused: ${thrownBy(() => [][0].name).message}`)],
  ['a message too long to read', new Error('a'.repeat(5000))],
  ['no message', new Error()],
  ['something that is not an error was thrown', 'text'],
])('%s is a find', (fault, error) => expect(faultOf(error)).toBe(fault));
