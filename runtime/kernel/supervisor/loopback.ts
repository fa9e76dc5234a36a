import { concat } from '../../../common/bytes.ts';
import { messageOf } from '../../../common/errors.ts';
import type { OpenPort, PortRequest, PortResponse } from '../../contract.ts';
import { NO_BYTES } from '../bytes.ts';
import { HttpParser, serializeHead, type Head } from '../http-wire.ts';
import type { Packet } from '../protocol.ts';
import { systemError } from '../system-error.ts';

/** One end of a connection, as the other end sees it. */
export type Receiver = (packet: Packet) => void;

/** Takes the caller's end of a new connection, and returns its own. */
export type Listener = (caller: Receiver) => Receiver;

const MAX_RESPONSE_BYTES = 64 * 2 ** 20;
const FRAMING = /^(connection|keep-alive|transfer-encoding)$/i;

/** The sandbox's only network: connections between its own processes. */
export class Loopback {
  readonly #listeners = new Map<number, Listener>();
  readonly #onChange: (open: OpenPort[]) => void;

  constructor(onChange: (open: OpenPort[]) => void) {
    this.#onChange = onChange;
  }

  listen(port: number, listener: Listener): void {
    if (this.#listeners.has(port)) throw systemError('EADDRINUSE');
    this.#listeners.set(port, listener);
    this.#report();
  }

  unlisten(port: number): void {
    this.#listeners.delete(port);
    this.#report();
  }

  connect(port: number, caller: Receiver): Receiver {
    const listener = this.#listeners.get(port);
    if (!listener) throw systemError('ECONNREFUSED', `nothing in the sandbox listens on port ${port}`);
    return listener(caller);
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
    this.#onChange([...this.#listeners.keys()].sort((a, b) => a - b).map((port) => ({ port })));
  }
}
