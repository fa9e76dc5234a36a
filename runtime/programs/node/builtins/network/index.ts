import { HEADER_NAME, HEADER_VALUE } from '../../../../kernel/http-wire.ts';
import { lacking, named } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { deferredClass } from '../deferred-class.ts';
import { Agent, SecureAgent, type Pool } from './agent.ts';
import { callable, withoutNew } from '../callable.ts';
import { dns } from './dns.ts';
import { host } from './host.ts';
import { ClientRequest, optionsOf } from './http-client.ts';
import { ServerResponse } from './http-response.ts';
import { HttpServer, MAX_HEADER_SIZE } from './http-server.ts';
import { HttpsServer } from './https-server.ts';
import { IncomingMessage } from './incoming.ts';
import { net } from './net.ts';
import { validateHeaderName, validateHeaderValue } from './headers.ts';
import { Outgoing } from './outgoing.ts';
import { HTTPParser } from './parser-binding.ts';
import { METHODS, STATUS_CODES } from './status-codes.ts';
import { tls } from './tls.ts';
import { showWebStreamState } from './web-stream-state.ts';

function createClient(Class: typeof Agent): { globalAgent: Pool } {
  function request(...args: unknown[]): InstanceType<typeof ClientRequest> {
    const callback = args.find((arg) => typeof arg === 'function');
    return new ClientRequest({ ...optionsOf(args), _defaultAgent: client.globalAgent }, callback);
  }
  const client = {
    ...named({ Agent: Class }),
    request,
    get: (...args: unknown[]) => request(...args).end(),
    globalAgent: new Class({ keepAlive: true, timeout: 5000 }),
  };
  return client;
}

/** The modules that talk over the sandbox's own loopback. */
export function create(program: Program): object {
  const { loop, kernel, builtin } = program;
  Object.assign(host, { loop, kernel, builtin, cwd: () => program.cwd });
  showWebStreamState();
  const ofUndici = (name: string): [string, unknown] => [
    name,
    deferredClass(() => Reflect.get(builtin<object>('internal/fetch'), name)),
  ];
  named({ Server: HttpServer });
  named({ Server: HttpsServer });
  const http = Object.assign(createClient(Agent), {
    ...lacking('http', 'setGlobalProxyFromEnv'),
    ...named({ IncomingMessage, ServerResponse, ClientRequest, OutgoingMessage: callable(Outgoing) }),
    ...Object.fromEntries(['WebSocket', 'CloseEvent', 'MessageEvent'].map(ofUndici)),
    ...{ METHODS, STATUS_CODES, validateHeaderName, validateHeaderValue, maxHeaderSize: MAX_HEADER_SIZE },
    Server: withoutNew(HttpServer),
    createServer: (...args: unknown[]) => new HttpServer(...args),
    setMaxIdleHTTPParsers() {},
  });
  const https = Object.assign(createClient(SecureAgent), {
    Server: withoutNew(HttpsServer),
    createServer: (...args: unknown[]) => new HttpsServer(...args),
  });
  const httpCommon = {
    ...{ HTTPParser, methods: METHODS, CRLF: '\r\n' },
    _checkIsHttpToken: (name: string) => HEADER_NAME.test(name),
    _checkInvalidHeaderChar: (value: string) => !HEADER_VALUE.test(value),
  };
  return { http, https, httpCommon, net, tls, dns };
}
