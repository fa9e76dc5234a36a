import { decode } from '../bytes.ts';
import type { Volume } from '../../files/volume.ts';
import type { NodeJob } from '../protocol.ts';

/** How much of the runtime must be downloaded before a program starts. A child process may run any command. */
export type Need = 'core' | 'modules' | 'all';

const RARE_WORDS = /\b(crypto|zlib|fetch|net|dns|https?(?!:\/\/)|builtinModules)\b|\.([cm]?ts|[jt]sx)\b/;
const MAX_SEARCHED_BYTES = 256 * 1024;

const searched = new WeakMap<Uint8Array, Need>();

const needOfText = (text: string): Need =>
  /child_process|node_modules\/|\.node\b/.test(text) ? 'all' : RARE_WORDS.test(text) ? 'modules' : 'core';

/** A program can only load what it names somewhere, so a small project is searched for the names. */
export function needOf({ args, stdin }: NodeJob, volume: Volume): Need {
  const scriptMayArrive = !stdin.ended && args.every((arg) => arg.startsWith('-'));
  if (scriptMayArrive || volume.bytes + stdin.bytes.length > MAX_SEARCHED_BYTES) return 'all';
  const needs = new Set([...args, decode(stdin.bytes)].map(needOfText));
  volume.walk('/', (path, inode) => {
    if (inode.kind !== 'file' || /\.(md|txt)$/.test(path)) return;
    const need = searched.get(inode.bytes) ?? needOfText(decode(inode.bytes));
    searched.set(inode.bytes, need);
    needs.add(need).add(needOfText(path));
  });
  return needs.has('all') ? 'all' : needs.has('modules') ? 'modules' : 'core';
}
