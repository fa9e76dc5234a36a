import { decodeText } from '../../../common/encodings';
import { sleep } from '../../model/waiting';
import type { SandboxFiles } from '../../sandbox/sandbox';
import type { Pattern } from './pattern';

export const MAX_FILE_MEGABYTES = 2;
const MAX_LINES = 100;
const MAX_MS = 20_000;
/** Reads cross to the sandbox by message, so several are in flight at once. */
const FILES_AT_ONCE = 64;
/** How long the worker goes without hearing Stop. */
const YIELD_EVERY_MS = 50;
/** A minified line is searched in overlapping pieces, so that there is room to yield inside it. */
const PIECE = 8000;
const SHOWN = 200;

export interface Scan {
  files: SandboxFiles;
  paths: string[];
  pattern: Pattern;
  mayShow(path: string): Promise<boolean>;
  signal: AbortSignal;
  /** In characters. */
  limit: number;
}

export interface Findings {
  /** Each as `path:line: text`. */
  lines: string[];
  tooLarge: number;
  stopped?: 'full' | 'slow';
}

/** A file that may not be shown leaves no trace, not even a count: patterns could spell it out. */
export async function scan({ files, paths, pattern, mayShow, signal, limit }: Scan): Promise<Findings> {
  const findings: Findings = { lines: [], tooLarge: 0 };
  const started = performance.now();
  let yieldedAt = started;
  let room = limit - SHOWN;

  for await (const { path, bytes } of contentsOf(files, paths)) {
    signal.throwIfAborted();
    if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) {
      findings.tooLarge++;
      continue;
    }
    let shownLine = 0;
    for (const { number, text } of piecesOf(decodeText(bytes)?.text ?? '')) {
      if (performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await sleep(0, signal);
        yieldedAt = performance.now();
        if (yieldedAt - started > MAX_MS) return { ...findings, stopped: 'slow' };
      }
      const at = number === shownLine ? -1 : pattern.indexIn(text);
      if (at < 0) continue;
      if (shownLine === 0 && !(await mayShow(path))) break;

      const line = `${path}:${number}: ${excerpt(text, at)}`;
      room -= line.length + 1;
      if (findings.lines.length === MAX_LINES || (room < 0 && findings.lines.length > 0))
        return { ...findings, stopped: 'full' };
      findings.lines.push(line);
      shownLine = number;
    }
  }
  return findings;
}

async function* contentsOf(
  files: SandboxFiles,
  paths: string[],
): AsyncGenerator<{ path: string; bytes: Uint8Array }> {
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const batch = paths.slice(start, start + FILES_AT_ONCE);
    for (const { path, node } of await Promise.all(
      batch.map(async (path) => ({ path, node: await files.read(path) })),
    )) {
      if (node?.kind === 'file') yield { path, bytes: node.bytes };
    }
  }
}

function* piecesOf(text: string): Generator<{ number: number; text: string }> {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  for (const [index, line] of lines.entries()) {
    for (let start = 0; start === 0 || start < line.length; start += PIECE) {
      yield { number: index + 1, text: line.slice(start, start + PIECE + SHOWN) };
    }
  }
}

function excerpt(line: string, at: number): string {
  if (line.length <= SHOWN) return line;
  const start = Math.max(0, at - SHOWN / 4);
  const text = line.slice(start, start + SHOWN).replace(/\p{Surrogate}/gu, '');
  return `${start > 0 ? '…' : ''}${text}${start + SHOWN < line.length ? '…' : ''}`;
}
