import { ERRORS, type ErrorCode } from '../../../../kernel/system-error.ts';
import { codedError, describe } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { path as paths } from '../path.ts';
import { host } from './host.ts';

interface Address {
  port?: number | string;
  host?: string;
  path?: string;
  signal?: AbortSignal;
}

export const isLocal = (host: string): boolean =>
  /^((.+\.)?localhost|(::ffff:)?127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/i.test(host);

export function noNetwork(hostname: string): Error {
  const message = `getaddrinfo ENOTFOUND ${hostname} (the embedded runtime has no network, only its own localhost)`;
  return Object.assign(new Error(message), {
    errno: -3008,
    code: 'ENOTFOUND',
    syscall: 'getaddrinfo',
    hostname,
  });
}

export function notBindable(name: string, port: number): Error {
  if (!isIPv4(name) && !isIPv6(name)) return noNetwork(name);
  const message = `listen EADDRNOTAVAIL: address not available ${name}${port ? `:${port}` : ''}`;
  return Object.assign(new Error(message), {
    errno: -99,
    code: 'EADDRNOTAVAIL',
    syscall: 'listen',
    address: name,
    port,
  });
}

export const localAddressOf = (name: string): string =>
  /^127\./.test(name) ? name : name.includes(':') ? '::1' : '127.0.0.1';

export const familyOf = (address: string): string => (address.includes(':') ? 'IPv6' : 'IPv4');

/** Takes `(port, host?, callback?)`, `(path, callback?)` or `(options, callback?)` apart. */
export function addressOf(
  args: unknown[],
): Address & { port: number; endpoint: number | string; callback?: Callback } {
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  const plain = isPath
    ? { path: first }
    : { port: first, host: typeof second === 'string' ? second : undefined };
  const given = (typeof first === 'object' && first ? first : plain) as Address;
  const port = Number(given.port ?? 0);
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    const message = `options.port should be >= 0 and < 65536. Received ${describe(given.port)}.`;
    throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
  }
  const path = given.path || undefined;
  // A name that starts with a zero byte is in Linux's abstract namespace, and belongs to no folder.
  const endpoint = path ? paths.resolve(path[0] === '\0' ? '/' : host.cwd(), path.replace('\0', '@')) : port;
  const callback = args.find((arg) => typeof arg === 'function') as Callback | undefined;
  return { ...given, host: given.host || undefined, path, port, endpoint, callback };
}

export function socketError(
  cause: Error & { code?: ErrorCode },
  syscall: string,
  address?: string,
  port?: number,
): Error {
  const { code } = cause;
  if (!code || !(code in ERRORS)) return cause;
  const place = address ? ` ${address}${port ? `:${port}` : ''}` : '';
  const message = `${syscall} ${code}${syscall === 'listen' ? `: ${ERRORS[code][1]}` : ''}${place}`;
  return Object.assign(
    new Error(message),
    { errno: -ERRORS[code][0], code, syscall },
    address && { address },
    port && { port },
  );
}

const EPHEMERAL_PORTS = 28_000;
let lastPort = crypto.getRandomValues(new Uint16Array(1))[0] ?? 0;

/** Counts up from a random start, so that one process never picks a port twice. */
export const ephemeralPort = (): number => 32_768 + (++lastPort % EPHEMERAL_PORTS);

export const isIPv4 = (text: string): boolean =>
  /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);

export const isIPv6 = (text: string): boolean =>
  /^[\da-f:.]+(%\w+)?$/i.test(text) && URL.canParse(`http://[${text.split('%')[0]}]`);
