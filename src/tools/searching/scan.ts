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
  /** How many lines to show on either side of a match. */
  context: number;
  mayShow(path: string): Promise<boolean>;
  signal: AbortSignal;
  /** In characters. */
  limit: number;
}

export interface Findings {
  /** A match as `path:line: text`, and a line around one as `path-line- text`. */
  lines: string[];
  tooLarge: number;
  stopped?: 'full' | 'slow';
}

/** A file that may not be shown leaves no trace, not even a count: patterns could spell it out. */
export async function scan({
  files,
  paths,
  pattern,
  context,
  mayShow,
  signal,
  limit,
}: Scan): Promise<Findings> {
  const findings: Findings = { lines: [], tooLarge: 0 };
  const started = performance.now();
  let yieldedAt = started;
  let room = limit - SHOWN;
  let matches = 0;
  /** False when there is no room for it. */
  function show(line: string): boolean {
    room -= line.length + 1;
    return (room >= 0 || findings.lines.length === 0) && findings.lines.push(line) > 0;
  }

  for await (const { path, bytes } of contentsOf(files, paths)) {
    signal.throwIfAborted();
    if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) {
      findings.tooLarge++;
      continue;
    }
    const lines = linesOf(decodeText(bytes)?.text ?? '');
    let shownLine = 0;
    const around = (from: number, to: number): string[] =>
      lines.slice(from, to).map((line, index) => `${path}-${from + index + 1}- ${excerpt(line, 0)}`);
    /** The lines after the last match, up to a line that is shown in any case. */
    const afterLast = (end: number): string[] =>
      shownLine > 0 ? around(shownLine, Math.min(shownLine + context, end)) : [];

    for (const { number, text } of piecesOf(lines)) {
      if (performance.now() - yieldedAt > YIELD_EVERY_MS) {
        await sleep(0, signal);
        yieldedAt = performance.now();
        if (yieldedAt - started > MAX_MS) return { ...findings, stopped: 'slow' };
      }
      const at = number === shownLine ? -1 : pattern.indexIn(text);
      if (at < 0) continue;
      if (shownLine === 0 && !(await mayShow(path))) break;

      const start = Math.max(number - 1 - context, shownLine);
      const before = lastToFit([...afterLast(start), ...around(start, number - 1)], room - 2 * SHOWN);
      const group = [...before, `${path}:${number}: ${excerpt(text, at)}`];
      if (matches++ === MAX_LINES || !group.every(show)) return { ...findings, stopped: 'full' };
      shownLine = number;
    }
    if (!afterLast(lines.length).every(show)) return { ...findings, stopped: 'full' };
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

/** A match must not be crowded out by what leads up to it. */
function lastToFit(lines: string[], room: number): string[] {
  let size = 0;
  return lines.slice(lines.findLastIndex((line) => (size += line.length + 1) > room) + 1);
}

function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function* piecesOf(lines: string[]): Generator<{ number: number; text: string }> {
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
