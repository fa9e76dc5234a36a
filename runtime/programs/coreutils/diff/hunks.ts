import { Failure } from '../../../shell/errors.ts';
import { unescape } from '../../../shell/format.ts';
import { splitAfterNewlines } from '../../../shell/text.ts';

export interface Hunk {
  /** The index of the first old line. */
  start: number;
  newStart: number;
  /** Each with its mark (' ', '-' or '+') and its line end. */
  lines: string[];
  text: string;
}

export interface FilePatch {
  /** Undefined where the file is created, or deleted. */
  from: string | undefined;
  to: string | undefined;
  /** From a git header. */
  mode?: number;
  renames?: boolean;
  hunks: Hunk[];
}

function nameIn(text: string): string | undefined {
  const quoted = /^"((?:\\.|[^"])*)"/.exec(text)?.[1];
  const name = quoted === undefined ? text.replace(/\t.*|\r?\n/gs, '') : unescape(quoted, 'printf');
  return name === '/dev/null' || /\t1970-01-01/.test(text) ? undefined : name;
}

/** With `recount`, the line counts of a hunk are taken from its body, not from its header. */
function parseHunk(lines: string[], at: number, recount: boolean): { hunk: Hunk; next: number } {
  const header = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(lines[at] ?? '');
  const malformed = (index: number): Failure =>
    new Failure(
      `malformed patch at line ${index + 1}: ${lines[index]?.trimEnd() ?? 'it ends too soon'}\nA hunk starts with @@ -LINE,COUNT +LINE,COUNT @@, and the counts must match its lines.`,
      2,
    );
  if (!header) throw malformed(at);
  const [start = 0, oldCount = 1, newStart = 0, newCount = 1] = header
    .slice(1)
    .map((part) => (part === undefined ? undefined : Number(part)));
  const body: string[] = [];
  let [old, added, next] = [oldCount, newCount, at + 1];
  const continues = (): boolean =>
    /^[-+ \n]/.test(lines[next] ?? '') &&
    !/^(-- \n|--- .*\n\+\+\+ )/.test(lines.slice(next, next + 2).join(''));
  for (; (recount ? continues() : old > 0 || added > 0) || lines[next]?.startsWith('\\'); next++) {
    // Editors strip the space from an empty line of context.
    const line = lines[next] === '\n' ? ' \n' : (lines[next] ?? '');
    if (line.startsWith('\\')) body.push(body.pop()?.slice(0, -1) ?? '');
    else if (!/^[-+ ]/.test(line)) throw malformed(next);
    else body.push(line.endsWith('\n') ? line : `${line}\n`);
    if (/^[- ]/.test(line)) old--;
    if (/^[+ ]/.test(line)) added--;
  }
  // Lines beyond the counts would otherwise be dropped without a word.
  if (!recount && (old < 0 || added < 0 || (continues() && /^[-+]/.test(lines[next] ?? ''))))
    throw malformed(Math.min(next, lines.length - 1));
  return {
    hunk: {
      start: oldCount ? start - 1 : start,
      newStart: newCount ? newStart - 1 : newStart,
      lines: body,
      text: lines.slice(at, next).join(''),
    },
    next,
  };
}

/** Reads unified diffs, with or without git's headers, and skips any prose around them. */
export function parsePatch(text: string, recount = false): FilePatch[] {
  const lines = splitAfterNewlines(text);
  const patches: FilePatch[] = [];
  let inGitHeader = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const git = /^diff --git (a\/.*) (b\/.*)/.exec(line);
    const patch = patches.at(-1);
    if (git) patches.push({ from: git[1], to: git[2], hunks: [] });
    else if (line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ')) {
      const names = { from: nameIn(line.slice(4)), to: nameIn(lines[++at]?.slice(4) ?? '') };
      if (inGitHeader && patch) Object.assign(patch, names);
      else patches.push({ ...names, hunks: [] });
    } else if (line.startsWith('@@') && patch) {
      const { hunk, next } = parseHunk(lines, at, recount);
      patch.hunks.push(hunk);
      at = next - 1;
    } else if (inGitHeader && patch) {
      if (/^(Binary files|GIT binary)/.test(line))
        throw new Failure(`cannot apply a binary patch to ${patch.to}`, 2);
      if (/^new (file )?mode/.test(line)) patch.mode = parseInt(line.trim().slice(-3), 8);
      if (line.startsWith('new file')) patch.from = undefined;
      if (line.startsWith('deleted file')) patch.to = undefined;
      patch.renames ||= line.startsWith('rename ');
    }
    inGitHeader = !!git || (inGitHeader && !/^(@@|---)/.test(line));
  }
  return patches;
}

export function reversed(patch: FilePatch): FilePatch {
  const flip = (line: string): string => line.replace(/^[-+]/, (mark) => (mark === '-' ? '+' : '-'));
  const hunks = patch.hunks.map((hunk) => ({
    ...hunk,
    start: hunk.newStart,
    newStart: hunk.start,
    lines: hunk.lines.map(flip),
  }));
  return { ...patch, from: patch.to, to: patch.from, hunks };
}

export interface DiffResult {
  hunk: Hunk;
  /** Counted from 1, in the patched file. */
  line: number;
  /** Undefined if the hunk did not fit. */
  fit?: { offset: number; fuzz: number };
}

/** Where the hunk fits, nearest to `guess`, with `fuzz` lines of context ignored at each end. */
function locate(
  lines: string[],
  hunk: Hunk,
  guess: number,
  earliest: number,
  fuzz: number,
): number | undefined {
  const old = hunk.lines.filter((line) => !line.startsWith('+')).map((line) => line.slice(1));
  const isChange = (line: string): boolean => !line.startsWith(' ');
  const [leading, trailing] = [
    hunk.lines.findIndex(isChange),
    hunk.lines.length - 1 - hunk.lines.findLastIndex(isChange),
  ];
  if (fuzz > Math.max(leading, trailing)) return undefined;
  const [skipStart, skipEnd] = [leading, trailing].map(
    (context) => fuzz + context - Math.max(leading, trailing),
  ) as [number, number];
  const fits = (at: number): boolean => {
    if (at + leading < earliest || at < 0 || at + old.length - Math.max(skipEnd, 0) > lines.length)
      return false;
    return old.every(
      (line, index) => index < skipStart || index >= old.length - skipEnd || line === lines[at + index],
    );
  };
  // Less context at one end than at the other means that the file ends there.
  if (skipStart < 0 && hunk.start === 0) return fits(0) ? 0 : undefined;
  if (skipEnd < 0) return fits(lines.length - old.length) ? lines.length - old.length : undefined;
  for (let distance = 0; distance <= lines.length + guess; distance++) {
    for (const at of [guess + distance, guess - distance]) if (fits(at)) return at;
  }
  return undefined;
}

export function applyHunks(
  text: string,
  hunks: Hunk[],
  maxFuzz: number,
): { text: string; outcomes: DiffResult[] } {
  const lines = splitAfterNewlines(text);
  const result: string[] = [];
  let [copied, offset] = [0, 0];
  const outcomes = hunks.map((hunk): DiffResult => {
    for (let fuzz = 0; fuzz <= maxFuzz; fuzz++) {
      let at = locate(lines, hunk, hunk.start + offset, copied, fuzz);
      if (at === undefined) continue;
      offset = at - hunk.start;
      const line = at + result.length - copied + 1;
      for (const step of hunk.lines) {
        while (!step.startsWith(' ') && copied < at) result.push(lines[copied++] ?? '');
        if (step.startsWith('+')) result.push(step.slice(1));
        else at++;
        if (step.startsWith('-')) copied++;
      }
      return { hunk, line, fit: { offset, fuzz } };
    }
    return { hunk, line: hunk.start + result.length - copied + 1 };
  });
  return { text: result.concat(lines.slice(copied)).join(''), outcomes };
}
