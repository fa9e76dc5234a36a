import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sendToCollector, tracesUrl } from '../../../src/harness/trace/collector';
import { nameOf } from '../../../src/harness/trace/conventions';
import { costOf, DEFAULT_PRICES as prices } from '../../../src/harness/trace/cost';
import { toOtlp } from '../../../src/harness/trace/otlp';
import { shapeOf } from '../../../src/harness/trace/shape';
import { spansOf } from '../../../src/harness/trace/spans';
import { totalsOf } from '../../../src/harness/trace/totals';
import { loadPrices, savePrices } from '../../../src/store/settings/prices';
import { historyAt, reply, request, result, stop, T0, TRACED, user } from '../../support/traced-session';

const outline = (spans, indent = '') =>
  spans.flatMap((span) => [
    `${indent}${nameOf(span)} ${span.start - T0}-${span.end - T0} ${span.status}`,
    ...outline(span.children, `${indent}  `),
  ]);
const session = (...timed) => ({ id: 'one', history: historyAt('e', ...timed), subagents: [] });

describe('spans', () => {
  test('a log becomes a tree, with approvals and subagents under their calls', () => {
    expect(outline(spansOf(TRACED))).toEqual([
      'invoke_agent tabwright 0-905 ok',
      '  chat gpt-4o 10-100 ok',
      '  execute_tool bash 110-401 denied',
      '    approval 110-400 denied',
      '  execute_tool delegate 410-800 ok',
      '    invoke_agent subagent 420-790 ok',
      '      chat gpt-4o 430-780 ok',
      '  chat gpt-4o 810-900 ok',
    ]);
    expect(
      shapeOf(TRACED.history)
        .map(({ text }) => text)
        .join(' '),
    ).toBe('U A[c1,c2] R(c1) R(c2) A');
  });

  test('a failed call is an error, and its retry a run of its own that lasts until now', () => {
    const retried = session([0, user('go')], [1, request()], [50, stop('error')], [900, request()]);
    expect(outline(spansOf(retried, T0 + 1000))).toEqual([
      'invoke_agent tabwright 0-50 error',
      '  chat gpt-4o 1-50 error',
      'invoke_agent tabwright 900-1000 open',
      '  chat gpt-4o 900-1000 open',
    ]);
  });

  test('the time that a closed tab stayed closed is not counted', () => {
    const reopened = session(
      [0, user('go')],
      [1, request()],
      [9, reply('bash')],
      [9e6, result('bash', 'interrupted', 0)],
      [9e6, stop('interrupted')],
    );
    expect(outline(spansOf(reopened))[0]).toBe('invoke_agent tabwright 0-9 interrupted');
  });
});

describe('cost', () => {
  const usage = { input: 1e6, output: 1e5, cached: 4e5 };
  const cost = (model) => costOf(request(model).model, usage, prices);

  test('cached tokens cost less, a local model nothing, and an unknown one is unknown', () => {
    expect(cost({})).toBeCloseTo(0.6 * 2.5 + 0.4 * 1.25 + 0.1 * 10);
    expect(cost({ local: true })).toBe(0);
    for (const name of ['gpt-4o-turbo', 'constructor']) expect(cost({ name })).toBeUndefined();
  });

  test('a vendor or a date in the name does not hide the price', () => {
    expect(cost({ name: 'openai/gpt-4o-2024-11-20' })).toBe(cost({}));
    expect(cost({ name: 'anthropic/claude-haiku-4.5' })).toBeGreaterThan(0);
  });

  test('totals take in subagents, and one unknown price makes the sum unknown', () => {
    expect(totalsOf(spansOf(TRACED), prices)).toMatchObject({
      modelCalls: 3,
      toolCalls: 2,
      input: 3000,
      cached: 1200,
      cost: expect.closeTo(0.009, 6),
    });
    const mixed = session([0, request({ name: 'mystery' })], [1, reply()], [2, request()], [3, reply()]);
    expect(totalsOf(spansOf(mixed), prices).cost).toBeUndefined();
  });

  test('only the user’s own prices are stored, and damaged ones give way to the list', () => {
    let stored = '{"mine": 3}';
    vi.stubGlobal('localStorage', { getItem: () => stored, setItem: (_, value) => (stored = value) });
    onTestFinished(vi.unstubAllGlobals);
    expect(loadPrices()).toEqual(prices);
    const mine = { mine: { input: 1, output: 2 } };
    savePrices({ ...prices, ...mine });
    expect([JSON.parse(stored), loadPrices()]).toEqual([mine, { ...prices, ...mine }]);
    vi.stubGlobal('localStorage', undefined);
    expect(() => savePrices(prices)).toThrow('blocked or full');
  });
});

describe('export', () => {
  const exported = (content) => toOtlp(spansOf(TRACED), { prices, content });

  test('ids are hex, times decimal strings, and each parent is there', () => {
    const { spans } = exported(false).resourceSpans[0].scopeSpans[0];
    const ids = spans.map(({ spanId }) => spanId);
    expect(new Set(ids).size).toBe(8);
    for (const span of spans.slice(1)) {
      expect(`${span.traceId} ${span.spanId} ${span.endTimeUnixNano}`).toMatch(
        /^[\da-f]{32} [\da-f]{16} \d{19}$/,
      );
      expect(ids).toContain(span.parentSpanId);
    }
    expect(spans[1].attributes).toContainEqual({
      key: 'gen_ai.usage.input_tokens',
      value: { intValue: '1000' },
    });
    expect(spans[2].status.code).toBe(2);
  });

  test('content is left out unless asked for', () => {
    expect(JSON.stringify(exported(false))).not.toContain('PRIVATE');
    for (const said of ['task', 'reply', 'output', 'words'])
      expect(JSON.stringify(exported(true))).toContain(`PRIVATE ${said}`);
  });

  test.each(['localhost:4318', ' http://localhost:4318/ ', 'http://localhost:4318/v1/traces/'])(
    '%j is an address',
    (typed) => {
      expect(tracesUrl(typed).href).toBe('http://localhost:4318/v1/traces');
    },
  );

  test.each([
    [404, 'text/plain', '', 'answered 404'],
    [200, 'text/html', '<html>', 'a web page'],
    [
      200,
      'application/json',
      '{"partialSuccess":{"rejectedSpans":"2","errorMessage":"too old"}}',
      'rejected 2 of the spans. too old',
    ],
  ])('an answer of %i %s is not taken for success', async (status, type, body, message) => {
    const server = createServer((_, response) =>
      response.writeHead(status, { 'Content-Type': type }).end(body),
    );
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    await expect(sendToCollector(`127.0.0.1:${server.address().port}`, exported(false))).rejects.toThrow(
      message,
    );
  });
});
