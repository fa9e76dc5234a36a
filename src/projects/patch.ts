import { zlibSync } from 'fflate';
import { sameBytes } from '../../common/bytes';
import { bytesOf, exactText } from '../../common/encodings';
import { findMoves, type NamedBytes } from '../../common/moves';
import { blobId } from '../../runtime/programs/git/objects';
import type { ReadBlob } from '../harness/log/blob';
import type { History } from '../harness/log/entry';
import { filesOf } from '../harness/log/files';
import type { FileNode } from '../sandbox/sandbox';
import { changedFiles, importedFiles, leftOutOf, nodeOf, type Change } from './changes';
import { foldersAbove } from './paths';
import { hunksOf } from '../tools/files/hunks';
import { yieldToEventLoop } from '../../common/pace';
import { contentsOf, modeOf } from './zip/write-zip';

/**
 * The changes that apply to the folder as it was opened, and the paths of those that do not. The folder may hold
 * files that the session never had, and `git apply` refuses all of a patch that would create one of them.
 */
export async function sessionPatch(
  history: History,
  readBlob: ReadBlob,
): Promise<{ patch: string; omitted: string[] }> {
  const changes = changedFiles(importedFiles(history), filesOf(history));
  const leftOut = new Set(leftOutOf(history).map((path) => path.replace(/\/$/, '')));
  const occupied = new Set([...leftOut].flatMap(foldersAbove));
  const clashing = changes.filter(
    ({ path, before }) =>
      !before && (occupied.has(path) || [path, ...foldersAbove(path)].some((part) => leftOut.has(part))),
  );

  // A file that was moved to such a place must not be deleted from its old one.
  const load = async (side: 'before' | 'after', list: Change[]): Promise<NamedBytes[]> => {
    const loaded: NamedBytes[] = [];
    for (const { path, [side]: record } of clashing.length > 0 ? list : [])
      if (record) loaded.push({ path, bytes: contentsOf(await nodeOf(path, record, readBlob)) });
    return loaded;
  };
  const moves = findMoves(
    await load(
      'before',
      changes.filter(({ after }) => !after),
    ),
    await load('after', clashing),
  );
  const omitted = new Set([...clashing.map(({ path }) => path), ...moves.values()]);
  return {
    patch: await patchOf(
      changes.filter(({ path }) => !omitted.has(path)),
      readBlob,
    ),
    omitted: [...omitted],
  };
}

/** What `git diff --binary` would write for these changes, and so what `git apply` takes. */
async function patchOf(changes: Change[], readBlob: ReadBlob): Promise<string> {
  let patch = '';
  for (const { path, ...records } of changes) {
    const before = records.before && (await nodeOf(path, records.before, readBlob));
    const after = records.after && (await nodeOf(path, records.after, readBlob));
    // Git cannot turn a file into a link: it deletes the one and creates the other.
    if (before && after && before.kind !== after.kind)
      patch += section(path, before) + section(path, undefined, after);
    else patch += section(path, before, after);
    await yieldToEventLoop();
  }
  return patch;
}

function section(path: string, before?: FileNode, after?: FileNode): string {
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)];
  const [oldMode, newMode] = [before && gitMode(before), after && gitMode(after)];
  let head = `diff --git ${a} ${b}\n`;
  if (!before) head += `new file mode ${newMode}\n`;
  else if (!after) head += `deleted file mode ${oldMode}\n`;
  else if (oldMode !== newMode) head += `old mode ${oldMode}\nnew mode ${newMode}\n`;

  const oldBytes = before ? contentsOf(before) : new Uint8Array();
  const newBytes = after ? contentsOf(after) : new Uint8Array();
  if (before && after && sameBytes(oldBytes, newBytes)) return head;
  const mode = oldMode === newMode && after?.kind === 'symlink' ? ` ${newMode}` : '';
  head += `index ${objectId(before)}..${objectId(after)}${mode}\n`;

  const [oldText, newText] = [exactText(oldBytes), exactText(newBytes)];
  if (oldText === undefined || newText === undefined) {
    return `${head}GIT binary patch\n${literal(newBytes)}${literal(oldBytes)}`;
  }
  if (oldText === newText) return head;
  // The tab marks the end of a name that has spaces in it.
  const end = path.includes(' ') ? '\t' : '';
  const names = `--- ${before ? a + end : '/dev/null'}\n+++ ${after ? b + end : '/dev/null'}\n`;
  return head + names + hunksOf(oldText, newText);
}

function gitMode(node: FileNode): string {
  return node.kind === 'symlink' ? '120000' : modeOf(node).toString(8);
}

function objectId(node: FileNode | undefined): string {
  return node ? blobId(contentsOf(node)) : '0'.repeat(40);
}

/** Git's C-style quoting, for a name with anything but plain ASCII in it. */
function quoted(name: string): string {
  const isPlain = (byte: number): boolean => byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;
  const bytes = [...bytesOf(name)];
  if (bytes.every(isPlain)) return name;
  const spell = (byte: number): string =>
    isPlain(byte) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`;
  return `"${bytes.map(spell).join('')}"`;
}

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_BYTES = 52;

/** The whole of a file, deflated, in lines of base 85 that each start with a letter for their length. */
function literal(bytes: Uint8Array): string {
  const packed = zlibSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += LINE_BYTES) {
    const row = packed.subarray(start, start + LINE_BYTES);
    let line = BASE_85.charAt(9 + row.length);
    for (let at = 0; at < row.length; at += 4) {
      const word = [0, 1, 2, 3].reduce((sum, offset) => sum * 256 + (row[at + offset] ?? 0), 0);
      for (let power = 4; power >= 0; power--) line += BASE_85.charAt(Math.floor(word / 85 ** power) % 85);
    }
    lines.push(line);
  }
  return `${lines.join('\n')}\n\n`;
}
