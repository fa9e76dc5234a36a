/** `util.types`. Where a tag could be forged, the value is asked to prove itself to one of the type's own methods. */

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const tagged = (tag: string) => (value: unknown) => Object(value) === value && tagOf(value) === tag;

function passes(Type: { prototype: object }, member: string): (value: unknown) => boolean {
  const { get, value: method } = Object.getOwnPropertyDescriptor(Type.prototype, member) ?? {};
  return (value) => {
    if (!(value instanceof (Type as never as typeof Object))) return false;
    try {
      (get ?? method).call(value);
      return true;
    } catch {
      return false;
    }
  };
}

const TYPED_ARRAYS =
  'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'.split(' ');

const boxes = {
  isNumberObject: passes(Number, 'valueOf'),
  isStringObject: passes(String, 'valueOf'),
  isBooleanObject: passes(Boolean, 'valueOf'),
  isBigIntObject: passes(BigInt, 'valueOf'),
  isSymbolObject: passes(Symbol, 'valueOf'),
};

export const types = {
  ...boxes,
  ...Object.fromEntries(TYPED_ARRAYS.map((name) => [`is${name}Array`, tagged(`${name}Array`)])),
  isBoxedPrimitive: (value: unknown) => Object.values(boxes).some((is) => is(value)),
  isDate: passes(Date, 'getTime'),
  isRegExp: passes(RegExp, 'source'),
  isMap: passes(Map, 'size'),
  isSet: passes(Set, 'size'),
  isWeakMap: passes(WeakMap, 'has'),
  isWeakSet: passes(WeakSet, 'has'),
  isArrayBuffer: passes(ArrayBuffer, 'byteLength'),
  isSharedArrayBuffer: tagged('SharedArrayBuffer'),
  isAnyArrayBuffer: (value: unknown) => tagOf(value).endsWith('ArrayBuffer'),
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isDataView: passes(DataView, 'buffer'),
  isNativeError: (value: unknown) =>
    tagOf(value) === 'Error' || (value instanceof Error && Symbol.toStringTag in value),
  isPromise: (value: unknown) => value instanceof Promise,
  isAsyncFunction: (value: unknown) => typeof value === 'function' && tagOf(value).startsWith('Async'),
  isGeneratorFunction: (value: unknown) =>
    typeof value === 'function' && tagOf(value).endsWith('GeneratorFunction'),
  isGeneratorObject: tagged('Generator'),
  isArgumentsObject: tagged('Arguments'),
  isMapIterator: tagged('Map Iterator'),
  isSetIterator: tagged('Set Iterator'),
  isModuleNamespaceObject: tagged('Module'),
  isCryptoKey: tagged('CryptoKey'),
  isKeyObject: tagged('KeyObject'),
  isExternal: () => false,
  /** JavaScript cannot tell. */
  isProxy: () => false,
};
