// Model files, kept in a database of their own. wllama's cache needs OPFS, which plain HTTP lacks.
import { openDB, type IDBPDatabase } from 'idb';
import { counting } from '../../../common/read-bytes';
import { ModelError } from '../model';

const STORE = 'files';
const MAX_FILE_BYTES = 2 ** 31;
const SHARD = /-(\d{5})-of-(\d{5})\.gguf(?=$|\?)/i;

const refuse = (message: string, fix: string): ModelError => new ModelError('unknown-model', message, fix);
const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

async function withDatabase<Value>(use: (database: IDBPDatabase) => Promise<Value>): Promise<Value> {
  const database = await openDB('tabwright-models', 1, {
    upgrade: (fresh) => void fresh.createObjectStore(STORE),
  });
  try {
    return await use(database);
  } finally {
    database.close();
  }
}

/** The address under which a file from the user's disk is kept. */
export const addressOf = (file: File): string => `file:///${encodeURIComponent(file.name)}`;

export function fileName(url: string): string {
  const name = new URL(url).pathname.split('/').at(-1) ?? '';
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** All parts of a split model, given any one of them. */
function shardsOf(url: string): string[] {
  const total = SHARD.exec(url)?.[2];
  if (!total) return [url];
  const part = (index: number): string => `-${String(index + 1).padStart(5, '0')}-of-${total}.gguf`;
  return Array.from({ length: Number(total) }, (_, index) => url.replace(SHARD, part(index)));
}

function checkSize(name: string, bytes: number): void {
  if (bytes < MAX_FILE_BYTES) return;
  throw refuse(
    `${name} has ${megabytes(bytes)}, and a browser can load at most 2 GB from one file.`,
    'Split it with `llama-gguf-split --split-max-size 512M MODEL.gguf MODEL`, and open all the parts.',
  );
}

export async function keepFile(url: string, file: Blob): Promise<void> {
  const name = fileName(url);
  checkSize(name, file.size);
  if ((await file.slice(0, 4).text()) !== 'GGUF') {
    throw refuse(
      `${name} is not a GGUF model.`,
      'Choose a .gguf file, or a link that downloads one directly.',
    );
  }
  await withDatabase((database) => database.put(STORE, file, url)).catch(() => {
    throw refuse(
      `The browser has no room to keep ${name} (${megabytes(file.size)}).`,
      'Free some disk space, leave private browsing, or choose a smaller model.',
    );
  });
}

export async function forgetModel(url: string): Promise<void> {
  for (const shard of shardsOf(url)) await withDatabase((database) => database.delete(STORE, shard));
}

/** The model's files. One that is not here yet is downloaded, once. */
export async function modelFiles(
  url: string,
  signal: AbortSignal,
  report: (text: string) => void,
): Promise<Blob[]> {
  const files: Blob[] = [];
  for (const shard of shardsOf(url)) {
    const kept: Blob | undefined = await withDatabase((database) => database.get(STORE, shard));
    const file = kept ?? (await download(shard, signal, report));
    if (!kept) await keepFile(shard, file);
    files.push(file);
  }
  return files;
}

async function download(url: string, signal: AbortSignal, report: (text: string) => void): Promise<Blob> {
  const name = fileName(url);
  if (url.startsWith('file:')) {
    throw refuse(
      `${name} is not in this browser.`,
      "Open it in the endpoint's settings, with all its parts if it is split.",
    );
  }
  const fail = (cause: string): never => {
    signal.throwIfAborted();
    const fix = 'Check the link and your connection, or download the file yourself and open it here.';
    throw new ModelError('unreachable', `Could not download ${name}: ${cause}.`, fix);
  };
  const response = await fetch(url, { signal, credentials: 'omit', cache: 'no-store' }).catch(() =>
    fail('its host is out of reach, or does not let web pages read it (CORS)'),
  );
  if (!response.ok || !response.body) return fail(`HTTP ${response.status}`);
  const total = Number(response.headers.get('content-length'));
  if (total >= MAX_FILE_BYTES) await response.body.cancel();
  checkSize(name, total);
  let received = 0;
  const body = counting(response.body, (bytes) => {
    const [before, now] = [megabytes(received), megabytes(bytes)];
    checkSize(name, (received = bytes));
    if (now !== before) report(`Downloading ${name}: ${now}${total ? ` of ${megabytes(total)}` : ''}`);
  });
  return new Response(body).blob().catch(() => {
    checkSize(name, received);
    return fail('the download broke off');
  });
}
