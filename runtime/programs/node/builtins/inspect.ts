import { extracted, resetInspect } from './inspect-library.ts';

resetInspect();

export const { inspect, format, formatWithOptions, stripVTControlCharacters, getStringWidth } = extracted;

/** Node peeks inside Map and Set iterators. We have to use one up, and then make it give the same again. */
export function showIterators(): void {
  function show(this: IterableIterator<unknown>, _depth: number, options: object): string {
    const items = [...this];
    const again = items.values();
    Object.defineProperty(this, 'next', { value: () => again.next(), configurable: true });
    return `[${Reflect.get(this, Symbol.toStringTag)}] {${inspect(items, options).slice(1, -1)}}`;
  }
  for (const collection of [new Map(), new Set()]) {
    Object.defineProperty(Object.getPrototypeOf(collection.values()), inspect.custom, {
      value: show,
      configurable: true,
    });
  }
}
