import fc from 'fast-check';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { itemsOf } from '../../../src/model/body';
import { readConversation } from '../../../src/model/conversation';
import { loadProtocol } from '../../../src/model/load-protocol';
import { quirksOf } from '../../../src/model/request/quirks';
import { writerFor } from '../../../src/model/request/writer';
import { sharedData } from '../../support/shared-data';
import { replyTo } from './support';

const recordings = Object.entries({
  chat: 'streams',
  responses: 'streams-responses',
  messages: 'streams-messages',
}).flatMap(([api, name]) => {
  const { present, path, skipReason } = sharedData(name);
  if (!present) test.skip(`${name}: ${skipReason}`);
  const files = present ? readdirSync(path).filter((file) => file.endsWith('.sse')) : [];
  return files.map((file) => [file, api, join(path, file.replace('.sse', ''))]);
});

function split(bytes, sizes) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]));
  }
  return pieces;
}

async function expectReply(pieces, api, expected) {
  if (expected.error) {
    const problem = await replyTo(pieces, { api }).then(
      (reply) => reply.problem,
      (error) => error.message,
    );
    return expect(problem).toContain(expected.error);
  }
  const reply = await replyTo(pieces, { api });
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
  if (api === 'chat') return;
  expect([reply.usage.cached ?? 0, reply.usage.cacheWrite ?? 0, reply.finish]).toEqual([
    expected.cached_tokens ?? 0,
    expected.cache_write_tokens ?? 0,
    /^max_/.test(expected.stop) ? 'length' : 'stop',
  ]);
}

/** An item without what the API lets a client leave out, or say in two ways. */
function essentials({ id, status, type = 'message', ...item }) {
  const isText =
    type === 'message' && Array.isArray(item.content) && /^(in|out)put_text$/.test(item.content[0].type);
  const json = JSON.stringify({ type, ...item, ...(isText && { content: item.content[0].text }) });
  // One fixture has straightened its quotes.
  return JSON.parse(json.replace(/’/g, "'").replace(/[“”]/g, '\\"'));
}

describe.each(recordings)('%s', (_, api, path) => {
  const text = readFileSync(`${path}.sse`, 'utf8');
  const expected = JSON.parse(readFileSync(`${path}.json`, 'utf8'));

  test('gives its message however its bytes are split, with LF or CRLF', async () => {
    for (const bytes of [text, text.replace(/\r?\n/g, '\r\n')].map((variant) => Buffer.from(variant))) {
      const random = fc.sample(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 5 }), {
        seed: 1,
        numRuns: 2,
      });
      const finest = [bytes.length < 6000 ? 1 : bytes.length < 30_000 ? 7 : 61];
      for (const sizes of [[bytes.length], finest, ...random])
        await expectReply(split(bytes, sizes), api, expected);
    }
  });

  if (existsSync(`${path}.next-request.json`)) {
    test('goes back as it did in the request that was accepted', async () => {
      const accepted = JSON.parse(readFileSync(`${path}.next-request.json`, 'utf8'));
      const protocol = await loadProtocol(api);
      const reply = { role: 'assistant', ...(await replyTo([text], { api })) };
      const messages = readConversation(accepted, protocol).messages.map((one) =>
        one.role === 'assistant' ? reply : one,
      );
      const write = writerFor(protocol, { model: 'm' }, quirksOf({ preset: 'custom', model: 'm' }, api));
      // One client left the reasoning out, which is allowed too.
      const isCompared = ({ type, role }) =>
        role !== 'developer' && (type !== 'reasoning' || accepted.input.some((item) => item.type === type));
      const [ours, theirs] = [write({ messages, tools: [] }), accepted].map((body) =>
        itemsOf(body)
          .filter(isCompared)
          .filter((_, at) => at > 0)
          .map(essentials),
      );
      expect(ours.slice(-theirs.length)).toEqual(theirs);
    });
  }

  if (expected.error) return;
  test('is an error when it is cut before its end', async () => {
    const end = text.search(/"finish_reason": ?"\w|\[DONE\]|response\.(completed|incomplete)|message_delta/);
    for (const share of [0.3, 0.7, 1]) {
      await expect(replyTo([text.slice(0, end * share)], { api })).rejects.toMatchObject({ kind: 'cut' });
    }
  });
});
