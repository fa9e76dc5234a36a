import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';

/** Returns a promise for the requests that it answers. */
export type Routes = (request: IncomingMessage, response: ServerResponse) => Promise<void> | undefined;

export const pathOf = (request: IncomingMessage): string => request.url?.split('?')[0] ?? '';

export const tokenOf = ({ headers }: IncomingMessage): string =>
  /^Bearer (.*)/.exec(headers.authorization ?? '')?.[1] ?? '';

export function sameSecret(given: string, wanted: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(wanted));
}

/** Undefined past the limit. */
export async function bodyOf(request: IncomingMessage, maxBytes: number): Promise<string | undefined> {
  if (Number(request.headers['content-length']) > maxBytes) return undefined;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

export function refuse(response: ServerResponse, status: number, message: string): void {
  send(response, status, { error: { message } });
}

export function send(response: ServerResponse, status: number, json: object): void {
  response
    .writeHead(status, {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
    })
    .end(JSON.stringify(json));
}
