import { encode } from '../../../../kernel/bytes.ts';
import type { Call, Memory } from './abi.ts';

const [SUBSCRIPTION_BYTES, EVENT_BYTES] = [48, 32];
const CLOCK_EVENT = 0;
const ABSOLUTE_TIME = 1;
const MAX_RANDOM_BYTES = 65_536;

/** On one scale for all threads, whose own clocks each start at zero. */
const nanoseconds = (): bigint =>
  BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n;

/** WASI's arguments, environment, clocks and random numbers. */
export function systemCalls(memory: Memory, args: string[], variables: string[]): Record<string, Call> {
  function stringList(name: string, strings: string[]): Record<string, Call> {
    const all = strings.map((text) => encode(`${text}\0`));
    return {
      [`${name}_sizes_get`](count: number, size: number) {
        memory.put32(count, all.length);
        return memory.put32(
          size,
          all.reduce((sum, bytes) => sum + bytes.length, 0),
        );
      },
      [`${name}_get`](pointers: number, at: number) {
        for (const [index, bytes] of all.entries()) {
          memory.put32(pointers + 4 * index, at);
          memory.bytes(at, bytes.length).set(bytes);
          at += bytes.length;
        }
      },
    };
  }

  /** Files are always ready, so only a list of nothing but clocks waits. */
  function poll(subscriptions: number, events: number, count: number, result: number): undefined {
    const { view } = memory;
    const asked = Array.from({ length: count }, (_, index) => {
      const at = (subscriptions >>> 0) + index * SUBSCRIPTION_BYTES;
      const type = view.getUint8(at + 8);
      const since = view.getUint16(at + 40, true) & ABSOLUTE_TIME ? nanoseconds() : 0n;
      const delay = type === CLOCK_EVENT ? Number(view.getBigUint64(at + 24, true) - since) / 1e6 : 0;
      return { key: view.getBigUint64(at, true), type, delay };
    });
    const soonest = Math.min(...asked.map(({ delay }) => delay));
    if (count > 0 && soonest > 0) sleep(soonest);
    const due = asked.filter(({ delay }) => delay <= Math.max(soonest, 0));
    for (const [index, { key, type }] of due.entries()) {
      const at = events + index * EVENT_BYTES;
      [key, type << 16, 0, 0].forEach((value, field) => memory.put64(at + 8 * field, value));
    }
    memory.put32(result, due.length);
  }

  const unsupported = (): string => 'ENOSYS';
  return {
    ...stringList('args', args),
    ...stringList('environ', variables),
    clock_res_get: (_clock: number, result: number) => memory.put64(result, 1000),
    clock_time_get: (_clock: number, _precision: bigint, result: number) =>
      memory.put64(result, nanoseconds()),
    poll_oneoff: poll,
    sched_yield: () => undefined,
    random_get(at: number, length: number) {
      for (let done = 0; done < length; done += MAX_RANDOM_BYTES) {
        const bytes = crypto.getRandomValues(new Uint8Array(Math.min(length - done, MAX_RANDOM_BYTES)));
        memory.bytes(at + done, bytes.length).set(bytes);
      }
    },
    ...Object.fromEntries(
      ['proc_raise', 'sock_accept', 'sock_recv', 'sock_send', 'sock_shutdown'].map((name) => [
        name,
        unsupported,
      ]),
    ),
  };
}

function sleep(milliseconds: number): void {
  if (typeof SharedArrayBuffer !== 'undefined')
    return void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  for (const end = performance.now() + milliseconds; performance.now() < end;);
}
