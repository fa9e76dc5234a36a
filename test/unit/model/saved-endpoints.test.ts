import { beforeEach, expect, test, vi } from 'vitest';
import { draftOf, readDraft } from '../../../src/components/endpoints/draft';
import { endpointFromUrl } from '../../../src/model/endpoint';
import frozen from '../../frozen/endpoints-v1.json';

const storage = (items = {}) =>
  Object.assign(
    Object.create({
      getItem(name) {
        return this[name] ?? null;
      },
      setItem(name, value) {
        this[name] = value;
      },
      removeItem(name) {
        Reflect.deleteProperty(this, name);
      },
    }),
    items,
  );

const endpoint = endpointFromUrl('https://llm.example/v1', 'm');
let store;

beforeEach(async () => {
  vi.resetModules();
  vi.stubGlobal('localStorage', storage());
  vi.stubGlobal('sessionStorage', storage());
  store = await import('../../../src/store/settings/endpoints');
});

test.each([false, true])('a key outlives its tab only if remembered: %s', (remember) => {
  store.saveEndpoint(endpoint, { key: 'older', remember: !remember });
  store.saveEndpoint(endpoint, { key: 'secret', remember });
  expect(store.keyFor(endpoint)).toBe('secret');
  vi.stubGlobal('sessionStorage', storage());
  expect(store.keyFor(endpoint)).toBe(remember ? 'secret' : undefined);
});

test.each(['https://other.example/v1', 'http://llm.example/v1', 'https://llm.example:8443/v1'])(
  'a key is not given to %s',
  (baseUrl) => {
    store.saveEndpoint(endpoint, { key: 'secret', remember: true });
    store.saveEndpoint({ ...endpoint, baseUrl });
    expect(store.keyFor(store.findEndpoint(endpoint.id))).toBeUndefined();
  },
);

test('removing an endpoint removes its key, and another becomes the default', () => {
  const other = endpointFromUrl('https://z.example', 'm');
  const heard = vi.fn();
  store.saveEndpoint(endpoint);
  store.saveEndpoint(other, { key: 'secret', remember: true });
  store.setDefaultEndpoint(other.id);
  expect(store.defaultEndpoint()).toEqual(other);
  store.subscribeToEndpoints(heard);
  store.removeEndpoint(other.id);
  expect(store.defaultEndpoint()).toEqual(endpoint);
  expect(JSON.stringify(localStorage)).not.toContain('secret');
  expect(heard).toHaveBeenCalledOnce();
});

test('without web storage, endpoints last for the page', () => {
  vi.stubGlobal('localStorage', undefined);
  vi.stubGlobal('sessionStorage', undefined);
  store.saveEndpoint(endpoint, { key: 'secret', remember: false });
  expect([store.listEndpoints(), store.keyFor(endpoint)]).toEqual([[endpoint], 'secret']);
});

test('the first stored format opens beside a damaged record, and survives its form', () => {
  vi.stubGlobal('localStorage', storage({ ...frozen, 'tabwright.endpoint.bad': '{"id":' }));
  const expected = JSON.parse(frozen['tabwright.endpoint.k3Jd8sLq2']);
  expect(store.listEndpoints()).toEqual([expected]);
  expect(store.keyFor(store.defaultEndpoint())).toBe('sample-key');
  expect(readDraft(draftOf(expected)).endpoint).toEqual({ ...expected, reportedWindow: undefined });
});

test.each([
  ['contextWindow', '32k', 32_768],
  ['contextWindow', '16,384', 16_384],
  ['temperature', '0,7', 0.7],
  ['extraHeaders', 'X-Team: a: b\r\n\r\n', { 'X-Team': 'a: b' }],
])('the form reads %s %j', (field, typed, value) => {
  expect(readDraft({ ...draftOf(endpoint), [field]: typed }).endpoint[field]).toEqual(value);
});

test.each([
  ['address', '', /look like/],
  ['contextWindow', '32', /from 512 up/],
  ['temperature', '3', /0 to 2/],
  ['extraHeaders', 'A: b\nnonsense', /line 2/],
  ['extraHeaders', 'Authorization: Bearer secret', /Put the key in API key/],
  ['extraBody', '[1]', /one JSON object/],
  ['extraBody', '{"messages": []}', /Remove "messages"/],
])('the form refuses %s %j', (field, typed, error) => {
  expect(readDraft({ ...draftOf(endpoint), [field]: typed })).toEqual({
    errors: { [field]: expect.stringMatching(error) },
  });
});
