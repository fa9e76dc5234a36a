import type { OutputStream } from '../program.ts';

type Stream = Pick<OutputStream, 'write'> | undefined;

function send(stream: Stream, codes: string, ...rest: unknown[]): boolean {
  if (codes) stream?.write(codes);
  (rest.find((arg) => typeof arg === 'function') as (() => void) | undefined)?.();
  return true;
}

const step = (by: number, back: string, forth: string): string =>
  by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : '';

/** The cursor movements that `readline` and terminal streams share. */
export const cursor = {
  cursorTo: (stream: Stream, x: number, y?: number, done?: unknown) =>
    send(stream, typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`, y, done),
  moveCursor: (stream: Stream, dx: number, dy: number, done?: unknown) =>
    send(stream, step(dx, 'D', 'C') + step(dy, 'A', 'B'), done),
  clearLine: (stream: Stream, side: number, done?: unknown) =>
    send(stream, `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`, done),
  clearScreenDown: (stream: Stream, done?: unknown) => send(stream, '\x1b[0J', done),
};
