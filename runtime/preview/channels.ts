import type { Socket } from './connections';
import { headerOf, type FrameOwner, type SiteRequest, type SocketEvent, type Target } from './protocol';
import type { Site } from './site';

/** Far more than a browser would open to one host. */
const MAX_OPEN = 1_000;

interface Channel {
  cancelling: AbortController;
  reader?: ReadableStreamDefaultReader<Uint8Array | SocketEvent>;
  socket?: Socket;
  /** A WebSocket or an event stream, through which the server can tell the page of changes. */
  live?: boolean;
}

/** The responses and sockets that one page has open, by the numbers that it gave them. They end with the page. */
export class Channels {
  readonly #site: Site;
  readonly #open = new Map<number, Channel>();

  constructor(site: Site) {
    this.#site = site;
  }

  get live(): boolean {
    return [...this.#open.values()].some(({ live }) => live);
  }

  fetch(id: number, request: SiteRequest): ReturnType<FrameOwner['fetch']> {
    return this.#start(id, async (channel) => {
      const { body, ...head } = await this.#site.stream(request, channel.cancelling.signal);
      channel.reader = body.getReader();
      channel.live = headerOf(head, 'content-type')?.startsWith('text/event-stream');
      return { ...head, cookies: [...this.#site.cookies] };
    });
  }

  openSocket(id: number, target: Target, protocols: string[]): Promise<string> {
    return this.#start(id, async (channel) => {
      const socket = await this.#site.openSocket(target, protocols, channel.cancelling.signal);
      Object.assign(channel, { socket, reader: socket.events.getReader(), live: true });
      return socket.protocol;
    });
  }

  async read(id: number): ReturnType<FrameOwner['read']> {
    let value: Uint8Array | SocketEvent | undefined;
    try {
      return (value = (await this.#open.get(id)?.reader?.read())?.value);
    } finally {
      if (!value) this.cancel(id);
    }
  }

  socket(id: number): Socket | undefined {
    return this.#open.get(id)?.socket;
  }

  cancel(id: number): void {
    this.#open.get(id)?.cancelling.abort();
    this.#open.delete(id);
  }

  cancelAll(): void {
    for (const id of this.#open.keys()) this.cancel(id);
  }

  async #start<Result>(id: number, open: (channel: Channel) => Promise<Result>): Promise<Result> {
    this.cancel(id);
    if (this.#open.size >= MAX_OPEN) throw new Error(`The page has ${MAX_OPEN} connections open already.`);
    const channel = { cancelling: new AbortController() };
    this.#open.set(id, channel);
    try {
      return await open(channel);
    } catch (error) {
      this.cancel(id);
      throw error;
    }
  }
}
