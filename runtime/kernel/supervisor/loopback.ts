import { concat } from '../../../common/bytes.ts';
import { messageOf } from '../../../common/errors.ts';
import type { OpenPort, Packet, PortRequest, PortResponse } from '../../contract.ts';
import { NO_BYTES } from '../bytes.ts';
import { HttpParser, serializeHead, type Head } from '../http-wire.ts';
import type { Address } from '../protocol.ts';
import { systemError } from '../system-error.ts';

/** One end of a connection, as the other end sees it. */
export type Receiver = (packet: Packet) => void;

/** Takes the caller's end of a new connection, and returns its own. */
export type Listener = (caller: Receiver) => Receiver;

const MAX_RESPONSE_BYTES = 64 * 2 ** 20;
const FRAMING = /^(connection|keep-alive|transfer-encoding)$/i;

/** The sandbox's only network: connections between its own processes. */
export class Loopback {
  readonly #listeners = new Map<Address, Listener>();
  readonly #onChange: (open: OpenPort[]) => void;

  constructor(onChange: (open: OpenPort[]) => void) {
    this.#onChange = onChange;
  }

  listen(address: Address, listener: Listener): void {
    if (this.#listeners.has(address)) throw systemError('EADDRINUSE');
    this.#listeners.set(address, listener);
    if (typeof address === 'number') this.#report();
  }

  unlisten(address: Address): void {
    this.#listeners.delete(address);
    if (typeof address === 'number') this.#report();
  }

  connect(address: Address, caller: Receiver): Receiver {
    const listener = this.#listeners.get(address);
    if (listener) return listener(caller);
    if (typeof address === 'string') throw systemError('ENOENT');
    throw systemError('ECONNREFUSED', `nothing in the sandbox listens on port ${address}`);
  }

  /** One HTTP exchange, on a connection of its own. */
  request(port: number, { method, path, headers, body = NO_BYTES }: PortRequest): Promise<PortResponse> {
    return new Promise((resolve, reject) => {
      const sent = headers.filter(([name]) => !FRAMING.test(name) && !/^content-length$/i.test(name));
      if (!sent.some(([name]) => /^host$/i.test(name))) sent.unshift(['Host', `localhost:${port}`]);
      if (body.length > 0 || /^(POST|PUT|PATCH)$/.test(method))
        sent.push(['Content-Length', `${body.length}`]);
      const target = path.replace(/[^!-~]+/g, encodeURI);
      const requestHead = serializeHead(`${method} ${target} HTTP/1.1`, [...sent, ['Connection', 'close']]);

      const parts: Uint8Array[] = [];
      let size = 0;
      let head: Head;
      const parser = new HttpParser({
        answering: () => method,
        onHead: (received) => void (head = received),
        onBody(bytes) {
          size += bytes.length;
          if (size > MAX_RESPONSE_BYTES) throw new Error('its response is larger than 64 MB');
          parts.push(bytes);
        },
        onEnd() {
          const kept = head.headers.filter(([name]) => !FRAMING.test(name));
          resolve({ status: Number(head.line[1]), headers: kept, body: concat(parts) });
          server('close');
        },
      });
      const server = this.connect(port, (packet) => {
        try {
          if (typeof packet !== 'string') return parser.push(packet);
          parser.finish();
          throw new Error('it closed the connection');
        } catch (error) {
          reject(new Error(`The server on port ${port} gave no full answer: ${messageOf(error)}.`));
          server('close');
        }
      });
      server(concat([requestHead, body]));
    });
  }

  #report(): void {
    const ports = [...this.#listeners.keys()].filter((address) => typeof address === 'number');
    this.#onChange(ports.sort((a, b) => a - b).map((port) => ({ port })));
  }
}
