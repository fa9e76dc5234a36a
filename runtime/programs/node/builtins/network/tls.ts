import * as constants from 'unenv/node/internal/tls/constants';
import type { Packet } from '../../../../contract.ts';
import { lacking, named } from '../../errors.ts';
import { addressOf } from './address.ts';
import { greetedWith, greeting, isTrusted, type Trust } from './handshake.ts';
import { host } from './host.ts';
import { Socket } from './socket.ts';
import { type ConnectRequest, Wire } from './wire.ts';

/** Mocks find the options by this description. */
const OPTIONS = Symbol('connect-options');

const failure = (code: string, message: string): Error => Object.assign(new Error(message), { code });

/** Connects to an `https` server in the sandbox, or to a library such as nock or msw that plays one. */
class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  secureConnecting = true;
  alpnProtocol: string | false = false;
  servername?: string;
  [OPTIONS]?: Trust;

  constructor() {
    super();
    const handle = Object.assign(this._handle, {
      connect: (request: ConnectRequest) => {
        const onAnswer = (answer: Packet): void => {
          const refusal = this._refusalOf(greetedWith(answer));
          if (refusal) return void this.destroy(refusal);
          request.oncomplete(0);
          handle.onhandshakedone();
        };
        Wire.prototype.connect.call(handle, {
          ...request,
          oncomplete: (error) => (error ? request.oncomplete(error) : handle.ask(greeting(), onAnswer)),
        });
      },
      getALPNNegotiatedProtocol: (): string | false => false,
      onnewsession() {},
      onhandshakedone: () => {
        Object.assign(this, { secureConnecting: false, alpnProtocol: handle.getALPNNegotiatedProtocol() });
        this.emit('secureConnect');
      },
    });
  }

  private _refusalOf(certificate: string | undefined): Error | undefined {
    if (certificate === undefined) return failure('EPROTO', 'write EPROTO: the server does not speak TLS');
    const { env } = host.builtin<NodeJS.Process>('process');
    const trust = this[OPTIONS] ?? {};
    this.authorized = isTrusted(certificate, trust);
    if (this.authorized || !(trust.rejectUnauthorized ?? env.NODE_TLS_REJECT_UNAUTHORIZED !== '0'))
      return undefined;
    return failure(
      'DEPTH_ZERO_SELF_SIGNED_CERT',
      "self-signed certificate, or one whose signature is not checked here. Pass the server's own certificate as `ca`.",
    );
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
