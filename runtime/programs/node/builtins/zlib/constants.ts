const numbered = (prefix: string, first: number, names: string): Record<string, number> =>
  Object.fromEntries(names.split(/\s+/).map((name, at) => [prefix + name, first + at]));

export const CODES = numbered(
  'Z_',
  -6,
  'VERSION_ERROR BUF_ERROR MEM_ERROR DATA_ERROR STREAM_ERROR ERRNO OK STREAM_END NEED_DICT',
);

export const constants = {
  ...CODES,
  ...{ Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4, Z_BLOCK: 5 },
  ...{ Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
  ...numbered('Z_', 0, 'DEFAULT_STRATEGY FILTERED HUFFMAN_ONLY RLE FIXED'),
  ...{
    Z_MIN_WINDOWBITS: 8,
    Z_MAX_WINDOWBITS: 15,
    Z_DEFAULT_WINDOWBITS: 15,
    Z_MIN_CHUNK: 64,
    Z_DEFAULT_CHUNK: 16_384,
  },
  ...{
    Z_MIN_MEMLEVEL: 1,
    Z_MAX_MEMLEVEL: 9,
    Z_DEFAULT_MEMLEVEL: 8,
    Z_MIN_LEVEL: -1,
    Z_MAX_LEVEL: 9,
    Z_DEFAULT_LEVEL: -1,
  },
  ...{ BROTLI_OPERATION_PROCESS: 0, BROTLI_OPERATION_FLUSH: 1, BROTLI_OPERATION_FINISH: 2 },
  ...numbered(
    'BROTLI_PARAM_',
    0,
    'MODE QUALITY LGWIN LGBLOCK DISABLE_LITERAL_CONTEXT_MODELING SIZE_HINT LARGE_WINDOW',
  ),
  ...{ ZSTD_e_continue: 0, ZSTD_e_flush: 1, ZSTD_e_end: 2 },
  ...numbered('BROTLI_MODE_', 0, 'GENERIC TEXT FONT'),
  ...{ BROTLI_DEFAULT_MODE: 0, BROTLI_MIN_QUALITY: 0, BROTLI_MAX_QUALITY: 11, BROTLI_DEFAULT_QUALITY: 11 },
  ...{ BROTLI_MIN_WINDOW_BITS: 10, BROTLI_MAX_WINDOW_BITS: 24, BROTLI_DEFAULT_WINDOW: 22 },
};
