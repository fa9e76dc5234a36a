import * as z from 'zod';
import type { McpServer } from '../../harness/settings';

const Address = z.url({ protocol: /^https?$/ });

/** What is wrong with a server that the user is about to add, by field. */
export function problemWith({ name, url }: McpServer, others: McpServer[]): Partial<McpServer> | undefined {
  if (!/^[a-z][\w-]{0,23}$/i.test(name)) {
    return {
      name: 'Use up to 24 letters, digits, - and _, starting with a letter. It begins each tool’s name.',
    };
  }
  if (others.some((other) => other.name === name)) return { name: 'Another server has this name.' };
  if (!Address.safeParse(url).success) return { url: 'It should look like http://localhost:3000/mcp.' };

  const { username, password, searchParams } = new URL(url);
  if (
    username ||
    password ||
    [...searchParams.keys()].some((key) => /key|token|secret|password/i.test(key))
  ) {
    return {
      url: 'This address holds a key. Addresses are kept in the log and go out with exports, so use a local proxy that adds it.',
    };
  }
  return undefined;
}
