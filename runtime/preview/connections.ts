import { concat, toBase64 } from '../../common/bytes';
import type { PortRequest } from '../contract';
import { HttpParser, serializeHead, type Head } from '../kernel/http-wire';
import { decodeClose, encodeClose, encodeFrame, FrameParser, OPCODES } from '../kernel/websocket-wire';
import { headerOf, type ResponseHead, type SocketEvent } from './protocol';

type Packet = Uint8Array | 'end' | 'close';

/** Opens a raw connection to a port of the sandbox. */
export type Connect = (
  port: number,
  onPacket: (packet: Packet) => void,
) => Promise<{ send(packet: Packet): unknown }>;

export interface StreamedResponse extends ResponseHead {
  body: ReadableStream<Uint8Array>;
}

export interface Socket {
  protocol: string;
  /** The last one is its closing. To cancel them hangs up. */
  events: ReadableStream<SocketEvent>;
  send(data: string | Uint8Array): void;
  close(code?: number, reason?: string): void;
}

/** A connection cannot be told to wait, so what the page does not read has to end somewhere. */
const MAX_UNREAD_BYTES = 64 * 2 ** 20;
const FRAMING = /^(connection|keep-alive|transfer-encoding)$/i;

/** One HTTP exchange. It resolves with the head, and the body follows as the server writes it. */
export function streamRequest(
  connect: Connect,
  port: number,
  request: PortRequest,
  signal: AbortSignal,
): Promise<StreamedResponse> {
  return new Promise((resolve, reject) => {
    const body = new Inbox<Uint8Array>(() => hangUp());
    const parser = new HttpParser({
      answering: () => request.method,
      onHead: (head) => void resolve({ ...responseHead(head), body: body.stream }),
      onBody: (bytes) => body.add(bytes.slice(), bytes.length),
      onEnd() {
        body.end();
        hangUp();
      },
    });
    const { hangUp } = dial(connect, port, serialize(port, request, 'close'), signal, {
      onBytes: (bytes) => parser.push(bytes),
      onEnd: () => parser.finish(),
      onFailure(error) {
        reject(error);
        body.fail(error);
      },
    });
  });
}

export function openSocket(
  connect: Connect,
  port: number,
  request: PortRequest,
  signal: AbortSignal,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const events = new Inbox<SocketEvent>(() => hangUp());
    let upgraded = false;
    let closing = false;

    function close(code?: number, reason?: string): void {
      if (!closing) send(encodeClose(code, reason));
      closing = true;
    }
    function end(code: number, reason = ''): void {
      events.add({ code, reason }, 0);
      events.end();
      hangUp();
    }
    function sendMessage(data: string | Uint8Array): void {
      if (typeof data !== 'string') send(encodeFrame(OPCODES.binary, data));
      else send(encodeFrame(OPCODES.text, new TextEncoder().encode(data)));
    }

    const frames = new FrameParser((opcode, payload) => {
      if (opcode === OPCODES.text) events.add({ data: new TextDecoder().decode(payload) }, payload.length);
      if (opcode === OPCODES.binary) events.add({ data: payload }, payload.length);
      if (opcode === OPCODES.ping) send(encodeFrame(OPCODES.pong, payload));
      if (opcode !== OPCODES.close) return;
      const { code, reason } = decodeClose(payload);
      close(payload.length > 0 ? code : undefined);
      end(code, reason);
    });
    const http = new HttpParser({
      answering: () => 'GET',
      onHead(head) {
        if (head.line[1] !== '101') throw new Error(`The server answered with status ${head.line[1]}.`);
        upgraded = true;
        const protocol = headerOf(head, 'sec-websocket-protocol') ?? '';
        resolve({ protocol, events: events.stream, send: sendMessage, close });
        return 'upgrade';
      },
      onBody() {},
      onEnd() {},
    });

    const headers: PortRequest['headers'] = [
      ...request.headers,
      ['Upgrade', 'websocket'],
      ['Sec-WebSocket-Version', '13'],
      ['Sec-WebSocket-Key', toBase64(crypto.getRandomValues(new Uint8Array(16)))],
    ];
    const { send, hangUp } = dial(
      connect,
      port,
      serialize(port, { ...request, headers }, 'Upgrade'),
      signal,
      {
        onBytes(bytes) {
          if (upgraded) return frames.push(bytes);
          http.push(bytes);
          if (upgraded) frames.push(http.rest);
        },
        onEnd() {},
        onFailure(error) {
          reject(error);
          end(1006);
        },
      },
    );
  });
}

interface Listener {
  onBytes(bytes: Uint8Array): void;
  /** The server has finished sending. Unless this hangs up, that is a failure. */
  onEnd(): void;
  onFailure(error: Error): void;
}

/** Connects and sends `first`. Once it has hung up, the listener hears no more. */
function dial(
  connect: Connect,
  port: number,
  first: Uint8Array,
  signal: AbortSignal,
  listener: Listener,
): { send(bytes: Uint8Array): void; hangUp(): void } {
  const over = new AbortController();
  const connection = connect(port, (packet) => {
    if (over.signal.aborted) return;
    try {
      if (typeof packet !== 'string') return listener.onBytes(packet);
      listener.onEnd();
      throw new Error(`The server on port ${port} closed the connection.`);
    } catch (error) {
      fail(error as Error);
    }
  });

  function send(packet: Packet): void {
    if (!over.signal.aborted) connection.then((open) => open.send(packet)).catch(fail);
  }
  function hangUp(): void {
    send('close');
    over.abort();
  }
  function fail(error: Error): void {
    if (!over.signal.aborted) listener.onFailure(error);
    hangUp();
  }

  signal.addEventListener('abort', () => fail(new Error('The request was cancelled.')), over);
  send(first);
  return { send, hangUp };
}

function serialize(
  port: number,
  { method, path, headers, body }: PortRequest,
  connection: string,
): Uint8Array {
  const head = serializeHead(`${method} ${path} HTTP/1.1`, [
    ['Host', `localhost:${port}`],
    ['Connection', connection],
    ...headers.filter(([name]) => !FRAMING.test(name)),
  ]);
  return body ? concat([head, body]) : head;
}

function responseHead({ line: [, status, statusText], headers }: Head): ResponseHead {
  return { status: Number(status), statusText, headers: headers.filter(([name]) => !FRAMING.test(name)) };
}

/** A stream that is filled from outside, and may be added to or ended after it is over. */
class Inbox<Item> {
  readonly stream: ReadableStream<Item>;
  #controller: ReadableStreamDefaultController<Item> | undefined;
  #size = 0;

  constructor(onCancel: () => void) {
    const cancel = (): void => {
      this.#controller = undefined;
      onCancel();
    };
    this.stream = new ReadableStream<Item>(
      { start: (controller) => void (this.#controller = controller), cancel },
      { highWaterMark: MAX_UNREAD_BYTES, size: () => this.#size },
    );
  }

  add(item: Item, size: number): void {
    if (size > (this.#controller?.desiredSize ?? Infinity))
      throw new Error('The server sent 64 MB that the page did not read.');
    this.#size = size;
    this.#controller?.enqueue(item);
  }

  end(): void {
    this.#controller?.close();
    this.#controller = undefined;
  }

  fail(error: Error): void {
    this.#controller?.error(error);
    this.#controller = undefined;
  }
}
