/** Stands for a class whose chunk is loaded only when a program uses it, since an `import` reads every export. */
export function deferredClass(load: () => new (...args: never[]) => object): unknown {
  // A bound function has no `prototype` of its own, which a proxy would have to report.
  const stand: object = new Proxy(function () {}.bind(null), {
    construct: (_, args, target) => Reflect.construct(load(), args, target === stand ? load() : target),
    get: (_, key) =>
      key === Symbol.hasInstance ? (value: unknown) => value instanceof load() : Reflect.get(load(), key),
  });
  return stand;
}
