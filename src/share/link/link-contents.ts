import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { bytesOf, readableText } from '../../../common/encodings';
import { shortened } from '../../../common/words';
import { blobsOf, type Entry, type History } from '../../harness/log/entry';
import { allOf, isStep } from '../../harness/log/tree';
import type { FileChange } from '../../sandbox/sandbox';
import type { Redactor } from './redact';
import type { Branch } from './run-codec';

// Tells what people, models and programs wrote from the log's own structure, so that only the first is rewritten.

/** All that goes into a link. A playground has files and no branches; a run has its files among the blobs. */
export interface LinkContents<Head> {
  head: Head;
  files: FileChange[];
  branches: Branch[];
  blobs: Map<string, Uint8Array>;
}

export type Rewriter = Pick<Redactor, 'text' | 'path' | 'bytes'>;

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
/** In an entry or a request, these hold a kind, an id or a tool's name. */
const STRUCTURE =
  words(`type kind role status by purpose source finish answer state trigger reason mode effect
  runtime context script tool toolsOff name model provider mediaType media_type required enum tool_choice encoding
  id parent callId tool_call_id call_id tool_use_id request base frame blob hash whole sections seen firstKept
  note plan queued subagents`);
const IDENTIFIER = /^[\w./:+-]*$/;

export async function rewriteContents<Head>(
  { head, files, branches, blobs }: LinkContents<Head>,
  rewriter: Rewriter,
): Promise<LinkContents<Head>> {
  const newBlobs = new Map<string, Uint8Array>();
  const newBranches: Branch[] = [];
  for (const branch of branches) {
    const history: Entry[] = [];
    let steps = 0;
    for (const entry of branch.history) {
      if (isStep(entry)) steps++;
      const place = branch.parent ? "a subagent's log" : placeOf(entry, steps);
      history.push(rewriteJson(entry, rewriter, place));
      for (const { hash, path } of blobsWithPaths(entry)) {
        const bytes = blobs.get(hash);
        // A second file with the same contents is a second place.
        if (!bytes || (newBlobs.has(hash) && !path)) continue;
        newBlobs.set(
          hash,
          entry.type === 'request'
            ? bytesOf(rewriteJsonText(readableText(bytes), rewriter, place, false))
            : await rewriter.bytes(bytes, path ?? place),
        );
      }
    }
    newBranches.push({ ...branch, history, title: rewriteTitle(branch.title, branch.history, rewriter) });
  }

  const newFiles: FileChange[] = [];
  for (const { path, node } of files) {
    newFiles.push({
      path: rewriter.path(path),
      node:
        node?.kind === 'file'
          ? { ...node, bytes: await rewriter.bytes(node.bytes, path) }
          : rewriteJson(node, rewriter, path),
    });
  }
  const newHead = rewriteJson(head, rewriter, 'the task or settings');
  return { head: newHead, files: newFiles, branches: newBranches, blobs: newBlobs };
}

function placeOf({ type }: Entry, steps: number): string {
  if (type === 'user') return 'your messages';
  if (type === 'request') return 'requests';
  return type === 'config' ? 'the task or settings' : `step ${steps}`;
}

function blobsWithPaths(entry: Entry): { hash: string; path?: string }[] {
  if (entry.type !== 'checkpoint') return blobsOf(entry).map((hash) => ({ hash }));
  return entry.changes.flatMap(({ path, record }) =>
    record?.kind === 'file' ? [{ hash: record.hash, path }] : [],
  );
}

/** A title is the start of a message, and the cut may have fallen inside a secret. So it is cut again, afterwards. */
function rewriteTitle(title: string | undefined, history: History, rewriter: Rewriter): string | undefined {
  if (!title) return title;
  const stem = title.replace(/…$/, '');
  const message = allOf(history, 'user').find(({ text }) => text.trim().startsWith(stem));
  const whole = message?.text.trim() ?? title.replace(/\S*…$/, '…');
  const [line = ''] = rewriter.text(whole, 'the title').split(/[\r\n]/, 1);
  return message ? shortened(line, [...title].length + (stem === title ? 20 : 0)) : line;
}

function rewriteJson<Value>(value: Value, rewriter: Rewriter, place: string, inArguments = false): Value {
  function visit(inner: unknown, key: string, free: boolean): unknown {
    if (Array.isArray(inner)) return inner.map((each) => visit(each, key, free));
    if (typeof inner === 'object' && inner !== null) {
      // In a call's arguments, the keys are the model's own choice.
      const isCall = 'type' in inner && inner.type === 'tool_use';
      return Object.fromEntries(
        Object.entries(inner).map(([name, each]) => [
          name,
          visit(each, name, free || (isCall && name === 'input')),
        ]),
      );
    }
    if (typeof inner !== 'string') return inner;
    if (key === 'path' || (key === 'target' && !free)) return rewriter.path(inner);
    if (free) return rewriter.text(inner, place);
    if (key === 'arguments') return rewriteJsonText(inner, rewriter, place, true);
    return STRUCTURE.has(key) && IDENTIFIER.test(inner) ? inner : rewriter.text(inner, place);
  }
  return visit(value, '', inArguments) as Value;
}

/** JSON in which nothing changes keeps its spelling. */
function rewriteJsonText(json: string, rewriter: Rewriter, place: string, inArguments: boolean): string {
  const value = readJson(json, MAX_JSON_DEPTH.inLog);
  if (value === undefined) return rewriter.text(json, place);
  const rewritten = JSON.stringify(rewriteJson(value, rewriter, place, inArguments));
  return rewritten === JSON.stringify(value) ? json : rewritten;
}
