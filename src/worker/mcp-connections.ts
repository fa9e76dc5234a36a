import { messageOf } from '../../common/errors';
import type { McpServer } from '../harness/settings';
import type { Tool } from '../harness/tool';
import type { McpConnection } from '../tools/mcp/connect';

/** A server that does not answer costs only its own tools. */
type ServerTools = { server: string; tools: Tool[]; failure?: string };

/** Keeps a connection to each MCP server in the settings, and closes those that have left them. */
export function mcpConnections(): (servers: McpServer[], signal: AbortSignal) => Promise<ServerTools[]> {
  const open = new Map<string, Promise<McpConnection>>();

  return async (servers, signal) => {
    const wanted = new Map(servers.map((server) => [JSON.stringify(server), server]));
    for (const [key, connection] of open) {
      if (wanted.has(key)) continue;
      open.delete(key);
      connection.then((unwanted) => unwanted.close()).catch(() => {});
    }

    const connect = async ([key, server]: [string, McpServer]): Promise<ServerTools> => {
      // The official client is large, and most sessions never need it.
      const connection =
        open.get(key) ?? import('../tools/mcp/connect').then((m) => m.connectMcp(server, signal));
      open.set(key, connection);
      try {
        return { server: server.name, tools: (await connection).tools };
      } catch (error) {
        open.delete(key);
        return { server: server.name, tools: [], failure: messageOf(error) };
      }
    };
    return Promise.all([...wanted].map(connect));
  };
}
