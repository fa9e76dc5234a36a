import { ERRORS, type ErrorCode } from '../../../../kernel/system-error.ts';
import { codedError, unavailable } from '../../errors.ts';
import type { Callback } from '../../program.ts';

interface Address {
  port?: number | string;
  host?: string;
  path?: string;
  signal?: AbortSignal;
}

export const isLocal = (host: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/i.test(host);

export function noNetwork(hostname: string): Error {
  const message = `getaddrinfo ENOTFOUND ${hostname} (the embedded runtime has no network, only its own localhost)`;
  return Object.assign(new Error(message), {
    errno: -3008,
    code: 'ENOTFOUND',
    syscall: 'getaddrinfo',
    hostname,
  });
}

/** Takes `(port, host?, callback?)` or `(options, callback?)` apart. */
export function addressOf(args: unknown[]): {
  port: number;
  host?: string;
  signal?: AbortSignal;
  callback?: Callback;
} {
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  const given = (
    typeof first === 'object' && first
      ? first
      : { port: first, host: typeof second === 'string' ? second : undefined }
  ) as Address;
  const port = Number(given.port ?? 0);
  if (Number.isNaN(port) || (given.path && given.port === undefined)) throw unavailable('A Unix socket');
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw codedError(
      RangeError,
      'ERR_SOCKET_BAD_PORT',
      `options.port should be >= 0 and < 65536. Received ${given.port}.`,
    );
  }
  return { ...given, port, callback: args.find((arg) => typeof arg === 'function') as Callback | undefined };
}

export function socketError(
  cause: Error & { code?: ErrorCode },
  syscall: string,
  address: string,
  port: number,
): Error {
  const { code } = cause;
  if (!code || !(code in ERRORS)) return cause;
  const message =
    syscall === 'listen'
      ? `listen ${code}: ${ERRORS[code][1]} ${address}:${port}`
      : `${syscall} ${code} ${address}:${port}`;
  return Object.assign(new Error(message), { errno: -ERRORS[code][0], code, syscall, address, port });
}

export const ephemeralPort = (): number => 32_768 + Math.floor(Math.random() * 28_000);

export const isIPv4 = (text: string): boolean =>
  /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);

export const isIPv6 = (text: string): boolean =>
  /^[\da-f:.]+(%\w+)?$/i.test(text) && URL.canParse(`http://[${text.split('%')[0]}]`);
