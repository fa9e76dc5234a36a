import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../../support/shared-data';
import { replyTo } from './support';

const streams = sharedData('streams');
const names = streams.present ? readdirSync(streams.path).filter((name) => name.endsWith('.sse')) : [];

function split(bytes, sizes) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]));
  }
  return pieces;
}

async function expectReply(pieces, expected) {
  if (expected.error) return expect(replyTo(pieces)).rejects.toThrow(expected.error);
  const reply = await replyTo(pieces);
  expect({
    text: reply.text,
    reasoning: (reply.reasoning ?? '').trim(),
    calls: reply.calls
      .filter((call) => !call.cut)
      .map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments) })),
    cut: reply.calls.filter((call) => call.cut).map((call) => call.name),
    tokens: [reply.usage.input, reply.usage.output],
  }).toEqual({
    text: expected.text,
    reasoning: expected.reasoning.trim(),
    calls: expected.calls,
    cut: expected.cut_calls ?? [],
    tokens: [expected.input_tokens, expected.output_tokens],
  });
}

if (!streams.present) test.skip(`recorded streams: ${streams.skipReason}`);

describe.each(names)('%s', (name) => {
  const text = readFileSync(join(streams.path, name), 'utf8');
  const expected = JSON.parse(readFileSync(join(streams.path, name.replace('.sse', '.json')), 'utf8'));

  test('gives its message however its bytes are split, with LF or CRLF', async () => {
    for (const bytes of [text, text.replace(/\r?\n/g, '\r\n')].map((variant) => Buffer.from(variant))) {
      const random = fc.sample(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 5 }), {
        seed: 1,
        numRuns: 2,
      });
      const finest = [bytes.length < 6000 ? 1 : bytes.length < 30_000 ? 7 : 61];
      for (const sizes of [[bytes.length], finest, ...random])
        await expectReply(split(bytes, sizes), expected);
    }
  });

  if (expected.error) return;
  test('is an error when it is cut before its end', async () => {
    const end = text.search(/"finish_reason": ?"\w|\[DONE\]/);
    for (const share of [0.3, 0.7, 1]) {
      await expect(replyTo([text.slice(0, end * share)])).rejects.toMatchObject({ kind: 'cut' });
    }
  });
});
