import * as tlsConstants from 'unenv/node/internal/tls/constants';
import { lacking, named, unavailable } from '../../errors.ts';
import { addressOf, isIPv4, isIPv6, isLocal } from './address.ts';
import { BlockList, SocketAddress } from './block-list.ts';
import { withoutNew } from '../callable.ts';
import { Server } from './server.ts';
import { Socket, type SocketOptions } from './socket.ts';

export function connect(...args: unknown[]): Socket {
  const options = Object(args[0]) as SocketOptions;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.destroyed ? socket : socket.connect(...args);
}

/** Another host fails as it does for any connection, which is the more useful thing to be told. */
export function connectSecurely(...args: unknown[]): Socket {
  const { host = 'localhost', port } = addressOf(args);
  if (isLocal(host)) throw unavailable('TLS');
  return connect({ host, port });
}

/** A setting that programs may change, and that has nothing to act on here. */
function setting(name: string, value: unknown): object {
  return { [`get${name}`]: () => value, [`set${name}`]: (given: unknown) => void (value = given) };
}

named({ Socket, Server });
const PublicSocket = withoutNew(Socket);

export const net = {
  ...setting('DefaultAutoSelectFamily', true),
  ...setting('DefaultAutoSelectFamilyAttemptTimeout', 250),
  ...{
    Socket: PublicSocket,
    Stream: PublicSocket,
    Server: withoutNew(Server),
    ...named({ BlockList, SocketAddress }),
  },
  ...{ connect, createConnection: connect, isIPv4, isIPv6 },
  createServer: (...args: unknown[]) => new Server(...args),
  isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  _normalizeArgs(args: unknown[]) {
    const { callback = null, endpoint: _, ...options } = addressOf(args);
    return [options, callback];
  },
};

export const tls = {
  ...lacking(
    'tls',
    `createServer createSecureContext checkServerIdentity Server TLSSocket convertALPNProtocols SecureContext
      setDefaultCACertificates`,
  ),
  ...tlsConstants,
  connect: connectSecurely,
  rootCertificates: [],
  getCACertificates: () => [],
  getCiphers: () => [],
};
