import type { McpServer } from '../../harness/settings';
import type { Tool } from '../../harness/tool';

export interface McpConnection {
  tools: Tool[];
  close(): Promise<void>;
}

/** Rejects with a message fit to show. `signal` ends only the connecting. */
export async function connectMcp(server: McpServer, signal: AbortSignal): Promise<McpConnection> {
  // The official client is large, and most sessions never need it.
  const { connect } = await import('./connect');
  return connect(server, signal);
}
