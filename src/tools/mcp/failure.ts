import * as z from 'zod';
import { messageOf } from '../../../common/errors';
import type { McpServer } from '../../harness/settings';

const HttpFailure = z.object({ status: z.int() });

export function statusOf(error: unknown): number | undefined {
  return HttpFailure.safeParse(error).data?.status;
}

/** A browser tells a page no more than this, whether the server is down or CORS stood in the way. */
export const isUnreachable = (error: unknown): boolean =>
  /failed to fetch|fetch failed|networkerror|load failed/i.test(messageOf(error));

/** The cause and the fix, for the user and the model alike. */
export function explain({ name }: McpServer, error: unknown): string {
  const message = messageOf(error);
  const status = statusOf(error);
  const subject = `The MCP server “${name}”`;
  if (status === 401 || status === 403 || /unauthorized/i.test(message)) {
    return `${subject} refused access. It wants a sign-in, which Tabwright does not do, or does not accept this page’s origin.`;
  }
  if (status === 404 || status === 405) {
    return `${subject} has no Streamable HTTP endpoint at that address. The path is often /mcp.`;
  }
  if (isUnreachable(error)) {
    return `${subject} could not be reached. Check that it runs, allows this page’s origin, and allows and exposes the Mcp-* headers.`;
  }
  return `${subject} failed: ${message.slice(0, 500)}`;
}
