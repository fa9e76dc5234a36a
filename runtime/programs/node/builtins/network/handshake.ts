import type { Packet } from '../../../../contract.ts';
import { decode, encode } from '../../../../kernel/bytes.ts';

/**
 * The stand-in for TLS's handshake: the client greets, and the server answers with the greeting and its certificate.
 * Nothing is encrypted, as nothing leaves the sandbox. A plain HTTP server takes the greeting for a bad request.
 */
const GREETING = '\x16tls\r\n\r\n';

export interface Trust {
  ca?: unknown;
  rejectUnauthorized?: boolean;
}

const pemOf = (given: unknown): string =>
  [given ?? []]
    .flat()
    .map((part) => (part instanceof Uint8Array ? decode(part) : String(part)))
    .join('\n');

export const greeting = (certificate?: unknown): Uint8Array => encode(GREETING + pemOf(certificate));

/** What follows the greeting. Undefined if the other end does not speak this. */
export function greetedWith(packet: Packet): string | undefined {
  const text = typeof packet === 'string' ? '' : decode(packet);
  return text.startsWith(GREETING) ? text.slice(GREETING.length) : undefined;
}

/** No signature is checked, so only the very certificate that the client was given is trusted. */
export function isTrusted(certificate: string, { ca }: Trust): boolean {
  const body = /-----BEGIN CERTIFICATE-----([^-]+)/.exec(certificate)?.[1]?.replace(/\s/g, '');
  return !!body && pemOf(ca).replace(/\s/g, '').includes(body);
}
