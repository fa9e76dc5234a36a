import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { BodyEncoder } from '../../../src/model/server/body';
import { httpTransport } from '../../../src/model/server/http';

const fields = fc.dictionary(
  fc.oneof(fc.string(), fc.nat(9).map(String)),
  fc.jsonValue({ stringUnit: 'binary' }),
  {
    maxKeys: 3,
  },
);

test('a body is sent as the very bytes that JSON.stringify gives, whatever was sent before it', () => {
  const [plain, odd] = [{ content: 'é😀' }, { content: '\ud800]}' }];
  fc.assert(
    fc.property(fields, fc.array(fields, { maxLength: 3 }), fields, (before, messages, after) => {
      const encoder = new BodyEncoder();
      for (const list of [messages, [...messages, plain], [...messages, odd, plain], messages, [odd], []]) {
        for (const start of [before, before, { ...before, model: 'another' }, before]) {
          const body = { ...start, messages: list, ...after, unset: undefined };
          expect(Buffer.from(encoder.encode(body)).toString('hex')).toBe(
            Buffer.from(JSON.stringify(body)).toString('hex'),
          );
        }
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('requests that are under way together each arrive as they were', async () => {
  const bodies = ['a', 'bb', 'ccc'].map((content) => ({ model: 'm', messages: [{ role: 'user', content }] }));
  const arrived = [];
  vi.stubGlobal('fetch', async (_url, { body }) => {
    arrived.push(JSON.parse(Buffer.from(body).toString()));
    return new Response('data: [DONE]\n\n');
  });
  onTestFinished(() => vi.unstubAllGlobals());
  const send = httpTransport(endpointFromUrl('http://localhost:1/v1', 'm'), undefined);
  const exchange = { api: 'chat', signal: new AbortController().signal, onChunk() {}, onActivity() {} };
  await Promise.all(bodies.map((body) => send(body, exchange)));
  expect(arrived).toEqual(bodies);
});
