import { messageOf } from '../../common/errors';
import type { McpServer } from '../harness/settings';
import type { Tool } from '../harness/tool';
import { connectMcp } from '../tools/mcp';

type Connection = Awaited<ReturnType<typeof connectMcp>>;

export interface McpTools {
  tools: { tool: Tool; server: string }[];
  /** A server that does not answer costs only its own tools. */
  failures: string[];
}

/** Keeps a connection to each MCP server in the settings, and closes those that have left them. */
export function mcpConnections(): (servers: McpServer[], signal: AbortSignal) => Promise<McpTools> {
  const open = new Map<string, Promise<Connection>>();

  return async (servers, signal) => {
    const wanted = new Map(servers.map((server) => [JSON.stringify(server), server]));
    for (const [key, connection] of open) {
      if (wanted.has(key)) continue;
      open.delete(key);
      connection.then((unwanted) => unwanted.close()).catch(() => {});
    }

    const connect = async ([key, server]: [string, McpServer]): Promise<McpTools> => {
      const connection = open.get(key) ?? connectMcp(server, signal);
      open.set(key, connection);
      try {
        return {
          tools: (await connection).tools.map((tool) => ({ tool, server: server.name })),
          failures: [],
        };
      } catch (error) {
        open.delete(key);
        return {
          tools: [],
          failures: [messageOf(error)],
        };
      }
    };
    const found = await Promise.all([...wanted].map(connect));
    return {
      tools: found.flatMap(({ tools }) => tools),
      failures: found.flatMap(({ failures }) => failures),
    };
  };
}
