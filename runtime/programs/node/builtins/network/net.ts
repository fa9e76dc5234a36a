import { named } from '../../errors.ts';
import { addressOf, isIPv4, isIPv6 } from './address.ts';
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
