import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOfBody } from '../../../src/model/server/body';

const fields = fc.dictionary(
  fc.oneof(fc.string(), fc.nat(9).map(String)),
  fc.jsonValue({ stringUnit: 'binary' }),
  {
    maxKeys: 3,
  },
);

test('a body is sent as the very bytes that JSON.stringify gives, also as its messages come again', () => {
  fc.assert(
    fc.property(fields, fc.array(fields, { maxLength: 4 }), fields, (before, messages, after) => {
      for (const list of [messages, messages.toReversed(), [...messages, { content: '\ud800]}' }]]) {
        const body = { ...before, messages: list, ...after, unset: undefined };
        expect(Buffer.from(bytesOfBody(body))).toEqual(Buffer.from(JSON.stringify(body)));
      }
    }),
    { seed: 1 },
  );
});
