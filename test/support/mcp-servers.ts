import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { Server as LegacyServer } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';

const INFO = [{ name: 'stock', version: '1.0.0' }, { capabilities: { tools: {} } }];
const inputSchema = { type: 'object', properties: { item: { type: 'string' } } };

const PAGES = [
  [{ name: 'count', description: 'Count an item.', inputSchema, annotations: { readOnlyHint: true } }],
  ['orders.list', 'orders/list', 'x'.repeat(100), 'hang'].map((name) => ({ name, inputSchema })),
];

const list = ({ params }) => (params?.cursor ? { tools: PAGES[1] } : { tools: PAGES[0], nextCursor: 'next' });

function answer({ name, arguments: { item } }) {
  if (name === 'hang') return new Promise(() => {});
  if (name !== 'count')
    return {
      content: [
        { type: 'text', text: name },
        { type: 'image', data: 'AAAA', mimeType: 'image/png' },
      ],
    };
  if (item === 'grains of sand') return { content: [{ type: 'text', text: '9'.repeat(9 * 2 ** 20) }] };
  if (item === 'pens') return { content: [{ type: 'text', text: '42 pens' }] };
  return { content: [{ type: 'text', text: `No such item: ${item}` }], isError: true };
}

/** Revision 2026-07-28, refusing older clients. */
function withoutHandshake(call) {
  const handler = createMcpHandler(
    () => {
      const server = new Server(...INFO);
      server.setRequestHandler('tools/list', list);
      server.setRequestHandler('tools/call', call);
      return server;
    },
    { legacy: 'reject' },
  );
  return (request) => handler.fetch(request);
}

/** Version 1 of the SDK: an `initialize` handshake, then a session header. */
function withHandshake(call, sessions) {
  return async (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id)
      return sessions.get(id)?.handleRequest(request) ?? new Response('No such session', { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    const server = new LegacyServer(...INFO);
    server.setRequestHandler(ListToolsRequestSchema, list);
    server.setRequestHandler(CallToolRequestSchema, call);
    await server.connect(transport);
    return transport.handleRequest(request);
  };
}

export const GENERATIONS = { 'with a handshake': withHandshake, 'without a handshake': withoutHandshake };

/** The headers that the official SDK's examples allow: in its README, and with Hono. */
export const CORS_LISTS = [
  'Content-Type, mcp-session-id',
  'Content-Type, mcp-session-id, Last-Event-ID, mcp-protocol-version',
];
const MODERN_CORS = 'Content-Type, Mcp-Protocol-Version, Mcp-Method, Mcp-Name';

/** A loopback server on the official SDK. `cors` lists the headers that it lets a page send. */
export async function startMcpServer(
  generation,
  { cors = generation === 'with a handshake' ? CORS_LISTS[1] : MODERN_CORS } = {},
) {
  const calls = [];
  const sessions = new Map();
  const handle = GENERATIONS[generation](({ params }) => (calls.push(params), answer(params)), sessions);
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (cors) {
      outgoing.setHeader('Access-Control-Allow-Origin', '*');
      outgoing.setHeader('Access-Control-Allow-Methods', '*');
      outgoing.setHeader('Access-Control-Allow-Headers', cors);
      outgoing.setHeader('Access-Control-Expose-Headers', 'Mcp-Session-Id');
    }
    if (method === 'OPTIONS') return outgoing.writeHead(204).end();
    if (url !== '/mcp') return outgoing.writeHead(url === '/locked' ? 401 : 404).end();
    const body = method === 'POST' ? Buffer.concat(await incoming.toArray()) : undefined;
    const response = await handle(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    Readable.from(response.body ?? []).pipe(outgoing);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    calls,
    sessions,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
