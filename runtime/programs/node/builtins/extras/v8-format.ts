/** The bytes that V8 writes before each kind of value (src/objects/value-serializer.cc), in its format 15. */
export const FORMAT_VERSION = 15;

export const TAG = {
  version: 0xff,
  padding: 0x00,
  hole: 0x2d,
  undefined: 0x5f,
  null: 0x30,
  true: 0x54,
  false: 0x46,
  int32: 0x49,
  uint32: 0x55,
  double: 0x4e,
  bigint: 0x5a,
  utf8: 0x53,
  latin1: 0x22,
  utf16: 0x63,
  reference: 0x5e,
  object: 0x6f,
  objectEnd: 0x7b,
  sparseArray: 0x61,
  sparseArrayEnd: 0x40,
  denseArray: 0x41,
  denseArrayEnd: 0x24,
  date: 0x44,
  boxedTrue: 0x79,
  boxedFalse: 0x78,
  boxedNumber: 0x6e,
  boxedBigint: 0x7a,
  boxedString: 0x73,
  regExp: 0x52,
  map: 0x3b,
  mapEnd: 0x3a,
  set: 0x27,
  setEnd: 0x2c,
  arrayBuffer: 0x42,
  hostObject: 0x5c,
  error: 0x72,
  errorMessage: 0x6d,
  errorCause: 0x63,
  errorStack: 0x73,
  errorEnd: 0x2e,
} as const;

/** A flag's place here is its bit. */
export const REGEXP_FLAGS = 'gimyusldv';

export const ERROR_TAGS = {
  EvalError: 0x45,
  RangeError: 0x52,
  ReferenceError: 0x46,
  SyntaxError: 0x53,
  TypeError: 0x54,
  URIError: 0x55,
};

/** Node writes a view as a host object, numbered by its place here. */
export const VIEWS =
  `Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array
  Float64Array DataView Buffer BigInt64Array BigUint64Array Float16Array`.split(/\s+/);
