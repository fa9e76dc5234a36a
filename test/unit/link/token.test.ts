import fc from 'fast-check';
import { deflateSync } from 'fflate';
import { expect, test } from 'vitest';
import { routeOf } from '../../../src/components/shell/route';
import { tokenIn } from '../../../src/share/link/open-link';
import { packToken, unpackToken } from '../../../src/share/link/token';

const VALUE = { words: 'Grüße 😀 and some more text, to give the link a little length.' };
const TOKEN = packToken(VALUE);
const LINK = `https://app.example/sub/#/open/${TOKEN}`;

test('any value comes back, with or without a base', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string({ size: 'large' }), (value, text) => {
      const expected = JSON.parse(JSON.stringify(value));
      expect(unpackToken(packToken(value))).toEqual(expected);
      expect(unpackToken(packToken([text, value], { name: 'a-1', text }), () => text)).toEqual([
        text,
        expected,
      ]);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('a large value comes back', () => {
  const value = Array.from({ length: 50_000 }, (_, index) => (index * 7919) % 100_003);
  expect(unpackToken(packToken(value))).toEqual(value);
});

test.each([
  ['a full stop', `${LINK}.`],
  ['a bracket', `${LINK}).`],
  ["markdown's emphasis", `${LINK}_`],
  ['a tracking parameter', `${LINK}?utm_source=mail`],
  ['percent-encoding', LINK.replace(/(?<=#).*/, (hash) => encodeURIComponent(hash).replaceAll('.', '%2E'))],
  ['double encoding', LINK.replace(/(?<=#).*/, (hash) => encodeURIComponent(encodeURIComponent(hash)))],
  ['a line break', `${LINK.slice(0, 60)}%0D%0A${LINK.slice(60)}`],
])('a link with %s opens', (_, link) => {
  expect(unpackToken(routeOf(new URL(link).hash).arriving.token)).toEqual(VALUE);
  expect(unpackToken(tokenIn(link))).toEqual(VALUE);
});

test('a link that is cut anywhere says so', () => {
  for (let length = 1; length < TOKEN.length; length++) {
    expect(() => unpackToken(TOKEN.slice(0, length))).toThrow('cut short');
  }
});

test('a changed link gives a refusal, never another value', () => {
  fc.assert(
    fc.property(fc.nat(TOKEN.length - 1), fc.constantFrom(...'Az09-_.'), (at, character) => {
      try {
        expect(unpackToken(TOKEN.slice(0, at) + character + TOKEN.slice(at + 1))).toEqual(VALUE);
      } catch (error) {
        expect(error.message).toMatch(/^This (link|is not a Tabwright link)/);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('a link from a newer version, or on an example that is not here, says so', () => {
  expect(() => unpackToken('2.whatever-it-may-look-like')).toThrow('newer version');
  expect(() => unpackToken(packToken(VALUE, { name: 'future', text: 'x' }))).toThrow('newer version');
});

test('a link that inflates past the limit is refused', () => {
  const data = `${Buffer.from(deflateSync(new Uint8Array(64 * 2 ** 20), { level: 1 })).toString('base64url')}00000000`;
  expect(() => unpackToken(`1.0.${data.length.toString(36)}.${data}`)).toThrow('more than 32 MB');
});
