import { stackSwitching } from './emscripten.ts';

const section = (id: number, ...body: number[]): number[] => [id, body.length, ...body];
const letter = (name: string): number[] => [1, name.charCodeAt(0)];

/**
 * CPython calls one import all the time, to look for signals. That is where a busy thread can be made to wait, but an
 * import that may wait is slow, and throws under a JavaScript frame. So this module stands in between:
 *
 *     (func (export "f") (result i32)
 *       (if (call $isDue) (then
 *         (try (do (drop (call $probe))) (catch_all (return (i32.const 0))))
 *         (drop (call $giveWay))))
 *       (i32.const 0))
 */
// prettier-ignore
const BODY = [
  0,
  0x10, 0, 0x04, 0x40,
  0x06, 0x40, 0x10, 1, 0x1a, 0x19, 0x41, 0, 0x0f, 0x0b,
  0x10, 2, 0x1a, 0x0b,
  0x41, 0, 0x0b,
];
const MODULE = Uint8Array.of(
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...section(1, 1, 0x60, 0, 1, 0x7f),
  ...section(2, 3, ...['d', 'p', 'g'].flatMap((name) => [...letter('m'), ...letter(name), 0, 0])),
  ...section(3, 1, 0),
  ...section(7, 1, ...letter('f'), 0, 3),
  ...section(10, 1, BODY.length, ...BODY),
);

/** The import that calls `giveWay` whenever `isDue` says so. */
export function timeSlices(isDue: () => boolean, giveWay: () => unknown): unknown {
  if (!stackSwitching) return () => 0;
  const { Suspending } = stackSwitching;
  const imports = {
    m: { d: isDue, p: new Suspending(() => Promise.resolve(0)), g: new Suspending(giveWay) },
  };
  return new WebAssembly.Instance(new WebAssembly.Module(MODULE), imports as WebAssembly.Imports).exports.f;
}
