import { fromBase64, toBase64 } from '../../../common/bytes';
import { packMessage, unpackMessage } from '../../../common/packed-message';
import type { Port } from '../../../common/rpc';

/**
 * One end of a process's terminal. A terminal echoes, rewrites line ends, merges stderr into stdout and
 * damages bytes that are not ASCII. So a message travels as one marked line of base64, and a long one as a
 * file whose name is on that line.
 */
export interface Wire {
  side: 'page' | 'helper';
  writeLine(line: string): void;
  /** Stores bytes where the other side can take them, and gives the name. */
  post(bytes: Uint8Array): Promise<string>;
  take(name: string): Promise<Uint8Array>;
  /** A line that is no message, such as a crash report. */
  onNoise?(line: string): void;
  onBroken(error: unknown): void;
}

export interface WirePort extends Port {
  /** Give it all that the terminal delivers, cut anywhere. */
  receive(text: string): void;
}

/** As base64 this stays under the 4,096 characters at which a terminal in line mode cuts its input. */
const MAX_INLINE = 2_800;
const MESSAGE = /@@(page|helper):(data|file):([\w+/=.-]*)@@/;

export function wirePort(wire: Wire): WirePort {
  const events = new EventTarget();
  let sending = Promise.resolve();
  let receiving = Promise.resolve();
  let partLine = '';
  let closed = false;

  async function send(bytes: Uint8Array): Promise<void> {
    if (closed) return;
    const body = bytes.length > MAX_INLINE ? `file:${await wire.post(bytes)}` : `data:${toBase64(bytes)}`;
    wire.writeLine(`@@${wire.side}:${body}@@\n`);
  }

  async function deliver(line: string): Promise<void> {
    const [, side, form, body = ''] = MESSAGE.exec(line) ?? [];
    if (closed || side === wire.side) return;
    if (!side) return wire.onNoise?.(line);
    const bytes = form === 'file' ? await wire.take(body) : fromBase64(body);
    events.dispatchEvent(Object.assign(new Event('message'), { data: unpackMessage(bytes) }));
  }

  return {
    postMessage(message) {
      const bytes = packMessage(message);
      sending = sending.then(() => send(bytes)).catch(wire.onBroken);
    },
    receive(text) {
      const lines = (partLine + text).split('\n');
      partLine = lines.pop() ?? '';
      for (const line of lines) receiving = receiving.then(() => deliver(line)).catch(wire.onBroken);
    },
    addEventListener: (type, listener) => events.addEventListener(type, listener as EventListener),
    close: () => void (closed = true),
  };
}
