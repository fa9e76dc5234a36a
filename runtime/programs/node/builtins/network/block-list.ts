import { codedError } from '../../errors.ts';
import { isIPv4, isIPv6 } from './address.ts';

export class SocketAddress {
  address: string;
  port: number;
  family: string;
  flowlabel = 0;

  constructor({
    family = 'ipv4',
    address = family === 'ipv4' ? '127.0.0.1' : '::',
    port = 0,
  }: Partial<SocketAddress> = {}) {
    this.address = address;
    this.port = port;
    this.family = family.toLowerCase();
  }
}

type Address = string | SocketAddress;

const textOf = (address: Address): string => (typeof address === 'string' ? address : address.address);
const familyOf = (address: Address): string => (isIPv4(textOf(address)) ? 'IPv4' : 'IPv6');

/** As 128 bits. An IPv4 address is the IPv6 one that maps it. */
function bitsOf(address: Address): bigint {
  const text = textOf(address);
  if (!isIPv4(text) && !isIPv6(text))
    throw codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
  const { hostname } = new URL(`http://[${isIPv4(text) ? '::ffff:' : ''}${text.split('%')[0]}]`);
  const [head = '', tail = ''] = hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.replace(/(\w+):?/g, (_, group: string) => group.padStart(4, '0')));
  return BigInt(`0x${head}${tail.padStart(32 - head.length, '0')}`);
}

export class BlockList {
  readonly rules: string[] = [];
  readonly #ranges: [bigint, bigint][] = [];

  static isBlockList(value: unknown): boolean {
    return value instanceof BlockList;
  }

  addAddress(address: Address): void {
    this.#add(`Address: ${familyOf(address)} ${textOf(address)}`, bitsOf(address), bitsOf(address));
  }

  addRange(first: Address, last: Address): void {
    this.#add(`Range: ${familyOf(first)} ${textOf(first)}-${textOf(last)}`, bitsOf(first), bitsOf(last));
  }

  addSubnet(network: Address, prefix: number): void {
    const free = (1n << BigInt((familyOf(network) === 'IPv4' ? 32 : 128) - prefix)) - 1n;
    const bits = bitsOf(network);
    this.#add(`Subnet: ${familyOf(network)} ${textOf(network)}/${prefix}`, bits & ~free, bits | free);
  }

  check(address: Address, family = typeof address === 'string' ? 'ipv4' : address.family): boolean {
    if (!(family.toLowerCase() === 'ipv4' ? isIPv4 : isIPv6)(textOf(address))) return false;
    const bits = bitsOf(address);
    return this.#ranges.some(([first, last]) => bits >= first && bits <= last);
  }

  #add(rule: string, first: bigint, last: bigint): void {
    this.rules.unshift(rule);
    this.#ranges.push([first, last]);
  }
}
