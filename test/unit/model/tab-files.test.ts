import 'fake-indexeddb/auto';
import { afterEach, expect, test, vi } from 'vitest';
import { modelFiles } from '../../../src/model/tab/files';

afterEach(() => vi.unstubAllGlobals());

function download(name, answer) {
  vi.stubGlobal('fetch', answer);
  return modelFiles(`https://models.example/${name}`, new AbortController().signal, () => {});
}

test('a model of 2 GB is refused before it is downloaded', async () => {
  const cancel = vi.fn();
  const headers = { 'content-length': String(2 ** 31) };
  const answer = async () => new Response(new ReadableStream({ cancel }), { headers });
  await expect(download('large.gguf', answer)).rejects.toThrow('at most 2 GB');
  expect(cancel).toHaveBeenCalled();
});

test('one whose server does not tell its size is refused as it passes 2 GB', async () => {
  // A stand-in for a chunk of that size, which spares the memory.
  const body = new ReadableStream({ start: (stream) => stream.enqueue({ length: 2 ** 31 }) });
  await expect(download('untold.gguf', async () => new Response(body))).rejects.toThrow('at most 2 GB');
});

test('a web page is not taken for a model', async () => {
  await expect(download('page.gguf', async () => new Response('<html>'))).rejects.toThrow('not a GGUF model');
});

test('each part of a split model is downloaded once', async () => {
  const answer = vi.fn(async (url) => new Response(`GGUF ${url.slice(-19, -5)}`));
  await download('split-00002-of-00002.gguf', answer);
  const parts = await download('split-00001-of-00002.gguf', answer);
  expect(await Promise.all(parts.map((part) => part.text()))).toEqual([
    'GGUF 00001-of-00002',
    'GGUF 00002-of-00002',
  ]);
  expect(answer).toHaveBeenCalledTimes(2);
});
