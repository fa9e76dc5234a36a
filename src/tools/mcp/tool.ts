import type { CallToolResult, ContentBlock, Tool as ListedTool } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { blobOf } from '../../harness/log/blob';
import type { McpServer } from '../../harness/settings';
import { defineTool, type Tool } from '../../harness/tool';
import type { JsonObject } from '../../model/model';
import { normalizeSchema } from './schema';

export type CallTool = (
  request: { name: string; arguments: Record<string, unknown> },
  signal: AbortSignal,
) => Promise<CallToolResult>;

/** The tightest limits among model endpoints. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 1024;

export function toolOf(server: McpServer, listed: ListedTool, call: CallTool): Tool {
  return defineTool(
    {
      name: nameOf(server.name, listed.name),
      description: [...(listed.description ?? listed.title ?? listed.name)]
        .slice(0, MAX_DESCRIPTION)
        .join(''),
      // Whatever its `readOnlyHint` claims, the arguments leave the sandbox.
      effect: 'external',
      input: z.record(z.string(), z.unknown()),
      preview: async (input) => ({
        summary: `Call ${listed.name} on ${server.url} with ${JSON.stringify(input, null, 2)}`,
      }),
      async run(input, { signal }) {
        const result = await call({ name: listed.name, arguments: input }, signal);
        return { text: textOf(result), failed: result.isError };
      },
    },
    normalizeSchema(listed.inputSchema as JsonObject),
  );
}

/** `server__tool`. A name that had to be changed ends in a hash, so that no two come out the same. */
function nameOf(server: string, tool: string): string {
  const whole = `${server}__${tool}`;
  const safe = whole.replace(/[^\w-]/g, '_').replace(/^(?=[\d-])/, '_');
  if (safe === whole && safe.length <= MAX_NAME) return whole;
  return `${safe.slice(0, MAX_NAME - 7)}_${blobOf(whole).hash.slice(0, 6)}`;
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const text = content.map(textOfBlock).join('\n');
  return text || (structuredContent === undefined ? '(no output)' : JSON.stringify(structuredContent));
}

function textOfBlock(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : `[Binary data left out: ${block.resource.uri}]`;
    case 'resource_link':
      return `[${block.name}: ${block.uri}]`;
    default:
      return `[${block.mimeType} data left out]`;
  }
}
