/**
 * Test tools call these constructors on objects of their own, which a class forbids. So each class here does its
 * work in `setUp`, and programs get a plain function in its place.
 */
export function callable<Args extends unknown[], Made extends { setUp(...args: Args): void }>(Class: {
  prototype: Made;
}): new (...args: Parameters<Made['setUp']>) => Made {
  function Constructor(this: Made, ...args: Args): void {
    Class.prototype.setUp.apply(this, args);
  }
  Object.defineProperty(Class.prototype, 'constructor', { value: Constructor });
  return Object.assign(Constructor, { prototype: Class.prototype }) as never;
}

/** For a class that Node lets programs call without `new`. */
export function withoutNew<Class extends new (...args: never[]) => object>(Class: Class): Class {
  const proxy = new Proxy(Class, { apply: (_, __, args) => Reflect.construct(Class, args) });
  Object.defineProperty(Class.prototype, 'constructor', { value: proxy });
  return proxy;
}
