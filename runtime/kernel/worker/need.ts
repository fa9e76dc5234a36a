import { decode } from '../bytes.ts';
import type { Files } from '../../files/files.ts';
import { childOf } from '../../files/paths.ts';
import type { NodeJob } from '../protocol.ts';

/** How much of the runtime must be downloaded before a program starts. A child process may run any command. */
export type Need = 'core' | 'modules' | 'all';

const RARE_WORDS =
  /\b(crypto|CryptoKey|zlib|fetch|net|dns|https?(?!:\/\/)|builtinModules|worker_threads|MessageChannel|MessagePort|wasi|vm|async_hooks|\w*[sS]napshot\w*|mock\.module|sourceMappingURL|SourceMap|EventEmitterAsyncResource|Request|Response|Headers|FormData|WebSocket|v8|perf_hooks|diagnostics_channel|readline|readLines|http2|tls|matchesGlob|glob|globSync|MIMEType|TZ)\b|\.([cm]?ts|[jt]sx)\b/;
const MAX_SEARCHED_BYTES = 256 * 1024;

const searched = new WeakMap<Uint8Array, Need>();

const needOfText = (text: string): Need =>
  /child_process|node_modules\/|\.node\b|sqlite|[bB]rotli/.test(text)
    ? 'all'
    : RARE_WORDS.test(text)
      ? 'modules'
      : 'core';

/** A program can only load what it names somewhere, so a small project is searched for the names. */
export function needOf({ args, env, stdin }: NodeJob, files: Files): Need {
  const scriptMayArrive = !stdin.ended && args.every((arg) => arg.startsWith('-'));
  let room = MAX_SEARCHED_BYTES - stdin.bytes.length;
  if (scriptMayArrive || room < 0) return 'all';
  const needs = new Set([...args, decode(stdin.bytes)].map(needOfText));
  if (env.TZ !== undefined) needs.add('modules');
  const folders = ['/'];
  for (const folder of folders) {
    for (const [name, kind] of files.list(folder)) {
      const path = childOf(folder, name);
      if (kind === 'folder') folders.push(path);
      if (kind !== 'file' || /\.(md|txt)$/.test(path) || files.readDenied(path)) continue;
      const bytes = files.read(path);
      if ((room -= bytes.length) < 0) return 'all';
      const need = searched.get(bytes) ?? needOfText(decode(bytes));
      searched.set(bytes, need);
      needs.add(need).add(needOfText(path));
    }
  }
  return needs.has('all') ? 'all' : needs.has('modules') ? 'modules' : 'core';
}
