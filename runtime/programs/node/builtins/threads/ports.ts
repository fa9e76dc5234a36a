import { deserialize } from '@ungap/structured-clone';
import type { Mail } from '../../../../kernel/kernel.ts';
import { MAIL_CLOSED, sentAt, takenAt } from '../../../../kernel/protocol.ts';
import { invalidType, named } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback, Program } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import { pack, unpack, type Envelope } from './envelope.ts';

/** The threads of one process, as each of them sees the rest. */
export interface Group {
  program: Program;
  /** Memory that they share. It is made when the first thread starts. */
  counts(): Int32Array;
  /** The even number of a new pair of mailboxes. */
  newMailboxes(): number;
}

type Letter = Envelope<MessagePort | number> | typeof MAIL_CLOSED;

const clone = structuredClone;

/**
 * One end of a channel. While both ends are in one thread they talk directly. Once either has been transferred,
 * each has a mailbox at the supervisor.
 */
export class MessagePort extends EventTarget {
  readonly #group: Group;
  readonly #life: Handle;
  readonly #events = new EventEmitter();
  readonly #webListeners = new Set<unknown>();
  #queue: Letter[] = [];
  #peer?: MessagePort;
  #mailbox?: number;
  /** How many of the mailbox's letters have entered the queue. */
  #received = 0;
  #started = false;
  #closed = false;
  #refed = false;
  #onmessage: Callback | null = null;

  constructor(group: Group, other?: MessagePort | number) {
    super();
    this.#group = group;
    this.#life = group.program.loop.handle(false);
    if (typeof other === 'number') this.#listen(other);
    else if (other) [this.#peer, other.#peer] = [other, this];
  }

  /** The next message, without waiting for the event loop. */
  static take(port: MessagePort): { message: unknown } | undefined {
    if (!(port instanceof MessagePort)) throw invalidType('port', 'a MessagePort instance', port);
    const mailbox = port.#mailbox;
    const inTransit =
      mailbox !== undefined && Atomics.load(port.#group.counts(), sentAt(mailbox)) > port.#received;
    if (port.#queue.length === 0 && inTransit)
      port.#arrive(port.#received, deserialize(port.#mail.read(mailbox, port.#received) as never));
    const letter = port.#queue[0] && port.#next();
    return letter ? { message: MessagePort.open(port.#group, letter).data } : undefined;
  }

  /** For another thread: the ports in it leave this one. */
  static seal({ value, ports }: Envelope<MessagePort | number>): Envelope<number> {
    return { value, ports: ports.map((port) => (typeof port === 'number' ? port : port.#leave())) };
  }

  static open(
    group: Group,
    { value, ports }: Envelope<MessagePort | number>,
  ): { data: unknown; ports: MessagePort[] } {
    const opened = ports.map((port) => (typeof port === 'number' ? new MessagePort(group, port) : port));
    return { data: unpack({ value, ports: opened }), ports: opened };
  }

  /** Delivers all that has arrived, as when the thread at the other end has exited. */
  static drain(port: MessagePort): void {
    while (port.#queue.length > 0 && port.#deliver());
  }

  postMessage(value: unknown, given?: Iterable<unknown> | { transfer?: Iterable<unknown> } | null): void {
    const list = [...((given && Symbol.iterator in given ? given : given?.transfer) ?? [])];
    const ports = list.filter((item) => item instanceof MessagePort);
    const transfer = list.filter((item) => item instanceof ArrayBuffer);
    const envelope = pack(value, ports);
    if (this.#closed) return;
    // Posting to the supervisor copies the value anyway.
    if (this.#peer || transfer.length > 0) envelope.value = clone(envelope.value, { transfer });
    this.#send(envelope);
  }

  start(): void {
    this.#started = true;
    this.#queue.forEach(() => this.#deliverSoon());
  }

  close(callback?: Callback): void {
    if (typeof callback === 'function') this.once('close', callback);
    if (this.#closed) return;
    this.#send(MAIL_CLOSED);
    this.#end();
  }

  ref(): void {
    this.#refed = true;
    this.#life.ref();
  }

  unref(): void {
    this.#refed = false;
    this.#life.unref();
  }

  hasRef(): boolean {
    return this.#refed && !this.#closed;
  }

  get onmessage(): Callback | null {
    return this.#onmessage;
  }

  set onmessage(listener: Callback | null) {
    if (this.#onmessage) this.removeEventListener('message', this.#onmessage);
    this.#onmessage = listener;
    if (listener) this.addEventListener('message', listener);
  }

  override addEventListener(...args: Parameters<EventTarget['addEventListener']>): void {
    super.addEventListener(...args);
    if (args[0] === 'message') this.#changingListeners(() => this.#webListeners.add(args[1]));
  }

  override removeEventListener(...args: Parameters<EventTarget['removeEventListener']>): void {
    super.removeEventListener(...args);
    if (args[0] === 'message') this.#changingListeners(() => this.#webListeners.delete(args[1]));
  }

  declare on: (event: string, listener: Callback) => this;
  declare once: (event: string, listener: Callback) => this;
  declare off: (event: string, listener: Callback) => this;

  static {
    const chained = 'on once off addListener removeListener removeAllListeners setMaxListeners';
    for (const name of `${chained} emit listenerCount eventNames getMaxListeners`.split(' ')) {
      function value(this: MessagePort, ...args: unknown[]): unknown {
        const events = this.#events;
        const result = this.#changingListeners(() => Reflect.apply(Reflect.get(events, name), events, args));
        return result === events ? this : result;
      }
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }

  /** As in Node, a port delivers, and keeps its thread alive, for as long as someone listens. */
  #changingListeners(change: () => unknown): unknown {
    const count = (): number => this.#webListeners.size + this.#events.listenerCount('message');
    const before = count();
    const result = change();
    if (before === 0 && count() > 0) {
      this.ref();
      this.start();
    } else if (before > 0 && count() === 0) {
      this.unref();
      this.#started = false;
    }
    return result;
  }

  get #mail(): Mail {
    return this.#group.program.kernel.mail as Mail;
  }

  #send(letter: Letter): void {
    if (this.#peer) this.#peer.#enqueue(letter);
    else if (this.#mailbox !== undefined) this.#post(this.#mailbox ^ 1, letter);
  }

  #post(mailbox: number, letter: Letter): void {
    this.#mail.post(mailbox, letter && MessagePort.seal(letter));
    Atomics.add(this.#group.counts(), sentAt(mailbox), 1);
  }

  #listen(mailbox: number): void {
    this.#mailbox = mailbox;
    this.#received = Atomics.load(this.#group.counts(), takenAt(mailbox));
    this.#mail.listen(mailbox, (index, letter) => this.#arrive(index, letter as Letter));
  }

  #arrive(index: number, letter: Letter): void {
    // It may have been taken already, ahead of the event loop.
    if (index !== this.#received) return;
    this.#received++;
    this.#enqueue(letter);
  }

  #enqueue(letter: Letter): void {
    if (this.#closed) return;
    this.#queue.push(letter);
    this.#deliverSoon();
  }

  #deliverSoon(): void {
    this.#group.program.loop.defer(() => this.#deliver());
  }

  #deliver(): boolean {
    if (this.#queue.length === 0 || (!this.#started && this.#queue[0] !== MAIL_CLOSED)) return false;
    const letter = this.#next();
    if (letter === MAIL_CLOSED) return (this.#end(), false);
    const { data, ports } = MessagePort.open(this.#group, letter);
    if (this.#webListeners.size > 0)
      this.dispatchEvent(
        Object.defineProperty(new MessageEvent('message', { data }), 'ports', { value: ports }),
      );
    this.#changingListeners(() => this.#events.emit('message', data));
    return true;
  }

  #next(): Letter {
    if (this.#mailbox !== undefined) Atomics.add(this.#group.counts(), takenAt(this.#mailbox), 1);
    return this.#queue.shift() as Letter;
  }

  /** Gives up this end, and returns the mailbox in which its next holder finds its messages. */
  #leave(): number {
    if (this.#closed)
      throw new DOMException('MessagePort in transfer list is already detached', 'DataCloneError');
    let mailbox = this.#mailbox;
    if (mailbox === undefined) {
      const peer = this.#peer as MessagePort;
      mailbox = this.#group.newMailboxes();
      for (const letter of this.#queue) this.#post(mailbox, letter);
      for (const letter of peer.#queue.splice(0)) this.#post(mailbox ^ 1, letter);
      peer.#peer = undefined;
      if (!peer.#closed) peer.#listen(mailbox ^ 1);
    }
    this.#end();
    return mailbox;
  }

  #end(): void {
    this.#closed = true;
    this.#queue = [];
    this.#life.close();
    if (this.#mailbox !== undefined) this.#mail.unlisten(this.#mailbox);
    this.#group.program.loop.defer(() => {
      this.dispatchEvent(new Event('close'));
      this.#events.emit('close');
    });
  }
}

named({ MessagePort });
