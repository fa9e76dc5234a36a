import { messageOf } from '../../../common/errors';
import type { Target } from '../protocol';
import type { Page } from './page';

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const ABNORMAL_CLOSURE = 1006;

type Data = string | Blob | BufferSource;

/** A WebSocket to the sandbox goes through the app. Any other goes to the browser, which refuses it. */
export function routeSockets(page: Page): void {
  const RealSocket = WebSocket;

  class RoutedSocket extends EventTarget {
    url = '';
    protocol = '';
    extensions = '';
    bufferedAmount = 0;
    binaryType: BinaryType = 'blob';
    readyState = STATES.CONNECTING;
    readonly #id = page.nextChannel();
    /** A blob takes time to read, and what is sent after it must not overtake it. */
    #sending: Promise<unknown> = Promise.resolve();

    constructor(address: string | URL, protocols: string | string[] = []) {
      super();
      const target = page.target(address);
      if (!target) return new RealSocket(address, protocols) as unknown as RoutedSocket;
      this.url = new URL(address, document.baseURI).href.replace(/^http/, 'ws');
      for (const type of ['open', 'message', 'error', 'close'])
        this.addEventListener(type, (event) =>
          (Reflect.get(this, `on${type}`) as EventListener | null)?.call(this, event),
        );
      void this.#run(target, [protocols].flat());
    }

    send(data: Data): void {
      if (this.readyState === STATES.CONNECTING)
        throw new DOMException('The WebSocket is still connecting.', 'InvalidStateError');
      const binary = data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
      const blob = binary && new Blob([data]);
      if (this.readyState !== STATES.OPEN) return;
      this.#inTurn(async () => {
        void page.owner.send(this.#id, blob ? new Uint8Array(await blob.arrayBuffer()) : String(data));
      });
    }

    close(code?: number, reason?: string): void {
      if (this.readyState === STATES.CONNECTING) void page.owner.cancel(this.#id);
      else if (this.readyState !== STATES.OPEN) return;
      else this.#inTurn(() => page.owner.closeSocket(this.#id, code ?? (reason ? 1000 : undefined), reason));
      this.readyState = STATES.CLOSING;
    }

    #inTurn(work: () => Promise<void>): void {
      this.#sending = this.#sending.then(work).catch(reportError);
    }

    async #run(target: Target, protocols: string[]): Promise<void> {
      let closing = { code: ABNORMAL_CLOSURE, reason: '' };
      try {
        const end = page.activity.begin(`WebSocket ${target.path}`);
        this.protocol = await page.owner.openSocket(this.#id, target, protocols).finally(end);
        if (this.readyState === STATES.CONNECTING) {
          this.readyState = STATES.OPEN;
          this.dispatchEvent(new Event('open'));
        }
        for (let event; (event = await page.owner.read(this.#id));) {
          if ('data' in event) this.#receive(event.data);
          if ('code' in event) closing = event;
        }
      } catch (error) {
        console.error(`WebSocket connection to '${this.url}' failed: ${messageOf(error)}`);
        this.readyState = STATES.CLOSED;
        this.dispatchEvent(new Event('error'));
      }
      this.readyState = STATES.CLOSED;
      this.dispatchEvent(
        new CloseEvent('close', { ...closing, wasClean: closing.code !== ABNORMAL_CLOSURE }),
      );
    }

    #receive(content: string | Uint8Array): void {
      if (this.readyState !== STATES.OPEN) return;
      const binary = (bytes: Uint8Array): unknown =>
        this.binaryType === 'blob' ? new Blob([bytes as BlobPart]) : bytes.buffer;
      const data = typeof content === 'string' ? content : binary(content);
      this.dispatchEvent(new MessageEvent('message', { data, origin: new URL(this.url).origin }));
    }
  }

  Object.assign(RoutedSocket.prototype, STATES, {
    onopen: null,
    onmessage: null,
    onerror: null,
    onclose: null,
  });
  Reflect.set(window, 'WebSocket', Object.assign(RoutedSocket, STATES));
}
