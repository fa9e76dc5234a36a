/** Modules that build/embedded-libraries.ts supplies. */

declare module '*.wasm' {
  const packed: string;
  export default packed;
}

declare module 'virtual:undici' {
  export default function loadUndici(scope: object): object;
}

declare module 'brotli-wasm/pkg.web/brotli_wasm.js' {
  export interface BrotliStreamResult {
    buf: Uint8Array;
    code: number;
    input_offset: number;
    free(): void;
  }
  export class CompressStream {
    constructor(quality: number);
    compress(input: Uint8Array | undefined, outputSize: number): BrotliStreamResult;
    free(): void;
  }
  export class DecompressStream {
    decompress(input: Uint8Array, outputSize: number): BrotliStreamResult;
    free(): void;
  }
  export default function start(module: WebAssembly.Module): void;
}
