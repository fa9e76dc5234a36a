import * as constants from 'unenv/node/internal/dns/constants';
import { named, requireFunction } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { isIPv4, isIPv6, isLocal, noNetwork } from './address.ts';
import { host } from './host.ts';

interface Found {
  address: string;
  family: number;
}

const QUERIES = `resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs
  resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse lookupService`.split(/\s+/);

/** Only localhost has an address. Every other name fails as it does on a machine with no network. */
async function lookup(
  name: string,
  options?: number | { all?: boolean; family?: number },
): Promise<Found | Found[]> {
  const { all, family } = typeof options === 'number' ? { all: false, family: options } : (options ?? {});
  const address = isIPv4(name) || isIPv6(name) ? name : family === 6 ? '::1' : '127.0.0.1';
  if (address !== name && !isLocal(name)) throw noNetwork(name);
  const found = { address, family: isIPv4(address) ? 4 : 6 };
  return all ? [found] : found;
}

const query = (name: string): Promise<never> => Promise.reject(noNetwork(name));

function withCallback(ask: (name: string, options?: never) => Promise<Found | Found[]>): Callback {
  const call = (name: unknown, ...rest: unknown[]): void => {
    const callback = rest.pop();
    requireFunction('callback', callback);
    ask(String(name), rest[0] as never).then(
      (found) =>
        host.loop.defer(() => callback(null, ...(Array.isArray(found) ? [found] : Object.values(found)))),
      (error: unknown) => host.loop.defer(() => callback(error)),
    );
  };
  return Object.assign(call, { [Symbol.for('nodejs.util.promisify.custom')]: ask });
}

let order = 'verbatim';

function moduleOf(style: (ask: typeof lookup) => unknown): object {
  const resolver = {
    ...Object.fromEntries(QUERIES.map((name) => [name, style(query)])),
    getServers: () => [],
    setServers() {},
  };
  class Resolver {
    cancel(): void {}
  }
  Object.assign(Resolver.prototype, resolver);
  return {
    ...{ ...constants, ...resolver, ...named({ Resolver }), lookup: style(lookup) },
    getDefaultResultOrder: () => order,
    setDefaultResultOrder: (given: string) => void (order = given),
  };
}

export const dns = { ...moduleOf(withCallback), promises: moduleOf((ask) => ask) };
