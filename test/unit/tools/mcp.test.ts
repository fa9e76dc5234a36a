import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectMcp } from '../../../src/tools/mcp/connect';
import { normalizeSchema } from '../../../src/tools/mcp/schema';
import { hosted, replies } from '../../support/hosted';
import { GENERATIONS, startMcpServer } from '../../support/mcp-servers';

const { signal } = new AbortController();

async function connected(generation) {
  const server = await startMcpServer(generation);
  onTestFinished(server.close);
  return { server, ...(await connectMcp({ name: 'stock', url: server.url }, signal)) };
}

describe.each(Object.keys(GENERATIONS))('a server %s', (generation) => {
  test('has every page of its tools listed, under names that any endpoint takes', async () => {
    const { tools } = await connected(generation);
    expect(tools[0].schema).toMatchObject({ name: 'stock__count', parameters: { properties: { item: {} } } });
    expect(new Set(tools.map(({ name }) => name)).size).toBe(5);
    for (const { name, effect } of tools) expect(`${name} ${effect}`).toMatch(/^[\w-]{1,64} external$/);
  });

  test('is called by its own names, and its errors come back as errors', async () => {
    const { tools } = await connected(generation);
    expect(await tools[0].run({ item: 'pens' }, { signal })).toEqual({ text: '42 pens' });
    expect(await tools[0].run({ item: 'ink' }, { signal })).toEqual({
      text: 'No such item: ink',
      failed: true,
    });
    expect((await tools[2].run({}, { signal })).text).toBe('orders/list\n[image/png data left out]');
  });

  test('has a huge answer refused, and can still be called', async () => {
    const { tools, server } = await connected(generation);
    await expect(tools[0].run({ item: 'grains of sand' }, { signal })).rejects.toThrow('more than 8 MB');
    expect(await tools[0].run({ item: 'pens' }, { signal })).toEqual({ text: '42 pens' });
    expect(server.calls).toHaveLength(2);
  });

  test('does not keep Stop waiting', async () => {
    const { tools, server } = await connected(generation);
    const stop = new AbortController();
    const running = tools[4].run({}, { signal: stop.signal });
    await vi.waitFor(() => expect(server.calls).toHaveLength(1), 30_000);
    stop.abort();
    await expect(running).rejects.toThrow();
  });
});

test('a server that lost its session is met again, the call runs once, and closing frees the session', async () => {
  const { tools, server, close } = await connected('with a handshake');
  server.sessions.clear();
  expect((await tools[0].run({ item: 'pens' }, { signal })).text).toBe('42 pens');
  expect([server.calls.length, server.sessions.size]).toEqual([1, 1]);
  await close();
  expect(server.sessions.size).toBe(0);
});

test('a wrong path, a locked server and a dead one each get their cause', async () => {
  const { server } = await connected('with a handshake');
  const at = (path) => connectMcp({ name: 'stock', url: server.url.replace('/mcp', path) }, signal);
  await expect(at('/sse')).rejects.toThrow('The path is often /mcp');
  await expect(at('/locked')).rejects.toThrow('refused access');
  await server.close();
  await expect(at('/mcp')).rejects.toThrow('could not be reached');
});

test('every array in a schema gets items and every object properties, at any depth', () => {
  const schemaWith = (list, object) => ({
    type: 'object',
    properties: {
      items: list,
      rows: {
        type: 'array',
        items: { type: 'object', properties: { cells: list }, additionalProperties: list },
      },
      either: { anyOf: [{ ...list, type: ['array', 'null'] }, object], default: { type: 'array' } },
    },
    $defs: { more: { allOf: [list] } },
  });
  expect(normalizeSchema(schemaWith({ type: 'array' }, { type: 'object', required: true }))).toEqual(
    schemaWith({ type: 'array', items: {} }, { type: 'object', properties: {} }),
  );
});

test('alternatives at the root of a schema become one object', () => {
  const branch = (kind, name) => ({
    properties: { kind: { const: kind }, [name]: { type: 'string' } },
    required: [name],
  });
  const $defs = { page: branch('page', 'id') };
  expect(
    normalizeSchema({ $schema: 'x', oneOf: [{ $ref: '#/$defs/page' }, branch('link', 'url')], $defs }),
  ).toEqual({
    type: 'object',
    properties: {
      kind: { anyOf: [{ const: 'page' }, { const: 'link' }] },
      id: { type: 'string' },
      url: { type: 'string' },
    },
    $defs,
  });
});

test("a session that is opened again lists its server's tools before any run", async () => {
  const server = await startMcpServer('with a handshake');
  onTestFinished(() => server.close());
  const session = await hosted({
    settings: { mcpServers: [{ name: 'stock', url: server.url }] },
    script: replies(),
  });
  await session.until(({ live }) => live.tools?.some((tool) => tool.server === 'stock'));
  expect(session.live.tools.map(({ name }) => name).join()).toContain('count');
});
