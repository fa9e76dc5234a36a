import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import type { McpServer } from '../../harness/settings';
import type { Tool } from '../../harness/tool';
import { untilAborted } from '../../model/waiting';
import { boundedFetch } from './bounded-fetch';
import { explain, isUnreachable, statusOf } from './failure';
import { toolOf, type CallTool } from './tool';

const CONNECT_MS = 10_000;
const CALL_MS = 120_000;
const MAX_PAGES = 64;

interface Link {
  client: Client;
  transport: StreamableHTTPClientTransport;
  /** Aborts, with the reason, once the server has sent too much. */
  flooded: AbortSignal;
}

export interface McpConnection {
  tools: Tool[];
  close(): Promise<void>;
}

/** Rejects with a message fit to show. `signal` ends only the connecting. */
export async function connectMcp(server: McpServer, signal: AbortSignal): Promise<McpConnection> {
  const fail = (error: unknown): never => {
    throw new Error(explain(server, error), { cause: error });
  };
  let link = await open(server, signal).catch(fail);

  const call: CallTool = async (request, callSignal) => {
    const options = { signal: callSignal, timeout: CALL_MS, resetTimeoutOnProgress: true, onprogress() {} };
    const send = (): ReturnType<CallTool> =>
      untilAborted(link.client.callTool(request, options), link.flooded);
    const reopen = async (): Promise<void> => {
      await link.client.close();
      link = await open(server, callSignal).catch(fail);
    };
    if (link.flooded.aborted) await reopen();
    try {
      return await send();
    } catch (error) {
      // A restarted server has forgotten the session, and answers 404 without running the call.
      if (statusOf(error) !== 404 || !link.transport.sessionId) return fail(error);
      await reopen();
      return send().catch(fail);
    }
  };

  async function close(): Promise<void> {
    // A courtesy: a server that is gone has nothing left to free.
    await untilAborted(link.transport.terminateSession(), AbortSignal.timeout(1000)).catch(() => {});
    await link.client.close();
  }

  try {
    const { tools } = await untilAborted(
      link.client.listTools(undefined, { signal, timeout: CONNECT_MS }),
      link.flooded,
    );
    const distinct = new Map(tools.map((tool) => [tool.name, tool]));
    return { tools: [...distinct.values()].map((tool) => toolOf(server, tool, call)), close };
  } catch (error) {
    await close();
    return fail(error);
  }
}

/**
 * Each revision sends more headers than the one before, and a server's CORS rules often list only those of an
 * older one. A worker learns only that its request failed, so it tries them in turn.
 */
const REVISIONS: Revision[] = [
  // The 2026 revision has no handshake. The client falls back by itself if the server answers that it needs one.
  { mode: 'auto' },
  { mode: 'legacy' },
  { mode: 'legacy', withoutHeader: 'mcp-protocol-version' },
];

interface Revision {
  mode: 'auto' | 'legacy';
  withoutHeader?: string;
}

async function open(server: McpServer, signal: AbortSignal): Promise<Link> {
  let blocked: unknown;
  for (const revision of REVISIONS) {
    try {
      return await openAs(revision, server, signal);
    } catch (error) {
      // A server that refuses the handshake needs the headers that were blocked.
      if (!isUnreachable(error)) throw statusOf(error) === 400 ? (blocked ?? error) : error;
      blocked ??= error;
    }
  }
  throw blocked;
}

async function openAs(
  { mode, withoutHeader }: Revision,
  server: McpServer,
  signal: AbortSignal,
): Promise<Link> {
  const client = new Client(
    { name: 'tabwright', version },
    { versionNegotiation: { mode }, listMaxPages: MAX_PAGES },
  );
  const { fetch, flooded } = boundedFetch();
  const transport = new StreamableHTTPClientTransport(new URL(server.url), {
    fetch(url, init) {
      const headers = [...new Headers(init?.headers)].filter(([name]) => name !== withoutHeader);
      return fetch(url, { ...init, headers });
    },
  });
  try {
    await untilAborted(client.connect(transport, { signal, timeout: CONNECT_MS }), signal);
    return { client, transport, flooded };
  } catch (error) {
    await transport.close();
    throw error;
  }
}
