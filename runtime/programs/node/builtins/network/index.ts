import { lacking, named } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { isLocal, noNetwork } from './address.ts';
import { callable } from './callable.ts';
import { createFetch } from './fetch.ts';
import { Agent, ClientRequest } from './http-client.ts';
import { HttpServer, IncomingMessage, ServerResponse } from './http-server.ts';
import { Outgoing, validateHeaderName, validateHeaderValue } from './outgoing.ts';
import { createNet, forProgram } from './net.ts';
import { METHODS, STATUS_CODES } from './status-codes.ts';

function createClient(program: Program, protocol: string): object {
  const request = (...args: unknown[]): InstanceType<typeof ClientRequest> =>
    new ClientRequest(program, protocol, args);
  return { request, get: (...args: unknown[]) => request(...args).end(), Agent, globalAgent: new Agent() };
}

function createDns({ loop }: Program): object {
  const missing = `resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr
    resolveSoa resolveSrv resolveTxt reverse Resolver lookupService getServers setServers`;
  // With one address, every order is the same.
  const order = { getDefaultResultOrder: () => 'verbatim', setDefaultResultOrder() {} };
  async function lookup(host: string, options?: { all?: boolean }): Promise<unknown> {
    if (!isLocal(host)) throw noNetwork(host);
    const found = { address: '127.0.0.1', family: 4 };
    return options?.all ? [found] : found;
  }
  return {
    ...lacking('dns', missing),
    ...order,
    promises: { ...lacking('dns.promises', missing), ...order, lookup },
    lookup(host: string, ...rest: unknown[]) {
      const callback = rest.pop() as Callback;
      lookup(host, Object(rest[0])).then(
        (found) =>
          loop.defer(() =>
            Array.isArray(found) ? callback(null, found) : callback(null, ...Object.values(Object(found))),
          ),
        (error: unknown) => loop.defer(() => callback(error)),
      );
    },
  };
}

/** The modules that talk over the sandbox's own loopback. */
export function create(program: Program): object {
  const Server = forProgram(HttpServer, program);
  const http = {
    ...createClient(program, 'http:'),
    ...lacking('http', 'setMaxIdleHTTPParsers'),
    ...named({
      Server,
      IncomingMessage,
      ServerResponse,
      ClientRequest,
      Agent,
      OutgoingMessage: callable(Outgoing),
    }),
    ...{
      METHODS,
      STATUS_CODES,
      validateHeaderName,
      validateHeaderValue,
      maxHeaderSize: 16_384,
      createServer: Server,
    },
  };
  const https = { ...createClient(program, 'https:'), ...lacking('https', 'createServer Server') };
  return { http, https, net: createNet(program), dns: createDns(program), fetch: createFetch(program) };
}
