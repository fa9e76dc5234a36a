import * as constants from 'unenv/node/internal/tls/constants';
import { lacking, named, unavailable } from '../../errors.ts';
import { addressOf, isLocal, noNetwork } from './address.ts';
import { host } from './host.ts';
import { Socket } from './socket.ts';
import type { ConnectRequest } from './wire.ts';

/** Mocks find the options by this description. */
const OPTIONS = Symbol('connect-options');

/** No handshake is possible here, so this connects only when a library such as nock or msw plays the server. */
class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  secureConnecting = true;
  alpnProtocol: string | false = false;
  servername?: string;
  [OPTIONS]?: object;

  constructor() {
    super();
    const handle = Object.assign(this._handle, {
      connect({ name = 'localhost', oncomplete }: ConnectRequest) {
        host.loop.defer(() => oncomplete(isLocal(name) ? unavailable('TLS') : noNetwork(name)));
      },
      getALPNNegotiatedProtocol: (): string | false => false,
      onnewsession() {},
      onhandshakedone: () => {
        Object.assign(this, { secureConnecting: false, alpnProtocol: handle.getALPNNegotiatedProtocol() });
        this.emit('secureConnect');
      },
    });
  }

  getPeerCertificate(): object {
    return {};
  }

  isSessionReused(): boolean {
    return false;
  }

  _wrapHandle(): void {}

  _start(): void {}
}

export function connectSecurely(...args: unknown[]): Socket {
  const { callback, endpoint: _, ...address } = addressOf(args);
  const options = { ...(args.findLast((arg) => typeof arg === 'object') as object), ...address };
  const socket = Object.assign(new TLSSocket(), {
    [OPTIONS]: options,
    servername: Reflect.get(options, 'servername'),
  });
  if (callback) socket.once('secureConnect', callback);
  return socket.connect(options);
}

export const tls = {
  ...lacking(
    'tls',
    'createServer createSecureContext checkServerIdentity Server convertALPNProtocols SecureContext setDefaultCACertificates',
  ),
  ...constants,
  ...named({ TLSSocket }),
  connect: connectSecurely,
  rootCertificates: [],
  getCACertificates: () => [],
  getCiphers: () => [],
};
