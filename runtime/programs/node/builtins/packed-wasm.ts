import { gunzipSync } from 'fflate';
import { Buffer } from './buffer.ts';

/** A chunk is text, so the build gives an imported .wasm file as base64, gzipped first to keep the download small. */
export const compilePacked = (packed: string): WebAssembly.Module =>
  new WebAssembly.Module(gunzipSync(Buffer.from(packed, 'base64')) as BufferSource);
