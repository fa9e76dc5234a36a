import { decoderFor } from '../../../common/encodings';
import { readBytes } from '../../../common/read-bytes';
import { counted, formatBytes } from '../../../common/words';
import { blobsOf, type Entry } from '../../harness/log/entry';
import { isLayerPath } from '../../harness/log/files';
import { parseJson } from '../../model/json';
import type { FileChange } from '../../sandbox/sandbox';
import { entriesFromRows } from '../../store/entry-rows';
import { hashSoon } from '../../projects/hashing';
import { yieldToEventLoop } from '../../../common/pace';
import { BlobLine, decodeContents, Header, LayerLine, SessionLine, VERSION } from './session-file';

const MAX_BYTES = 2 ** 30;
/** More than the largest file takes with every byte escaped, and less than a string can hold. */
const MAX_LINE = 400 * 2 ** 20;
const MAX_SESSIONS = 10_000;
/** Each one is kept as a damaged entry, and costs more to read than a sound one. */
const MAX_STRAY_LINES = 10_000;

export interface ExportedSession {
  head: SessionLine;
  entries: Entry[];
  layer: FileChange[];
}

export interface Export {
  sessions: ExportedSession[];
  blobs: Map<string, Uint8Array>;
  /** What could not be read. The rest is whole. */
  damage: string[];
}

/** Reads an export without storing any of it. A damaged line costs only itself. */
export async function readExport(file: File): Promise<Export> {
  if (file.size > MAX_BYTES) {
    throw new Error(`${file.name} is larger than ${formatBytes(MAX_BYTES)}. Export its sessions one by one.`);
  }
  const lines = linesOf(file);
  checkHeader(file.name, (await lines.next()).value ?? '');

  const sessions: (Omit<ExportedSession, 'entries'> & { rows: string[] })[] = [];
  const blobs = new Map<string, Uint8Array>();
  let unreadable = 0;
  let stray = 0;

  async function take(line: string): Promise<void> {
    const current = sessions.at(-1);
    const kind = kindOf(line);
    if (!kind) stray++;
    if (kind === 'session') {
      const head = SessionLine.safeParse(parseJson(line)).data;
      if (!head) unreadable++;
      sessions.push({ head: head ?? lostHead(sessions.length), rows: [], layer: [] });
    } else if (kind === 'blob') {
      // The hash is never taken on trust: blobs are shared, so a false one would spoil other sessions.
      const bytes = decodeContents(BlobLine.parse(JSON.parse(line)));
      blobs.set(await hashSoon(bytes), bytes);
    } else if (kind === 'layer') {
      current?.layer.push(layerFile(line));
    } else if (kind === 'entry' || (blobs.size === 0 && !current?.layer.length)) {
      if (!current) sessions.push({ head: lostHead(0), rows: [], layer: [] });
      sessions.at(-1)?.rows.push(line);
    } else {
      unreadable++;
    }
  }
  for await (const line of lines) {
    await take(line).catch(() => unreadable++);
    if (sessions.length > MAX_SESSIONS)
      throw new Error(`${file.name} holds over ${counted(MAX_SESSIONS, 'session')}. Export them one by one.`);
    if (stray > MAX_STRAY_LINES)
      throw new Error(
        `${file.name} has over ${counted(MAX_STRAY_LINES, 'line')} that are no part of an export. Export it again, and do not reformat it.`,
      );
    await yieldToEventLoop();
  }

  const read = sessions.map(({ rows, ...rest }) => ({ ...rest, entries: asTree(entriesFromRows(rows)) }));
  const entries = read.flatMap((session) => session.entries);
  if (entries.length === 0) throw new Error(`${file.name} holds no sessions.`);
  unreadable += entries.filter((entry) => entry.type === 'damaged').length;
  const missing = new Set(entries.flatMap(blobsOf).filter((hash) => !blobs.has(hash))).size;
  const damage = [
    ...(unreadable > 0 ? [`${counted(unreadable, 'line')} could not be read.`] : []),
    ...(missing > 0
      ? [`The contents of ${counted(missing, 'file')} or request are missing or altered.`]
      : []),
  ];
  return { sessions: read, blobs, damage };
}

function checkHeader(name: string, line: string): void {
  const header = Header.safeParse(parseJson(line)).data;
  if (!header && kindOf(line) === 'entry') {
    throw new Error(`${name} is a bare log, without its files. Make one that can be imported with --export.`);
  }
  if (!header)
    throw new Error(`${name} is not a Tabwright export, which starts with a line that names its format.`);
  if (header.version > VERSION) {
    throw new Error(`${name} was exported by a newer version of Tabwright. Reload to get that version.`);
  }
}

/** By the first key, so that a line which is cut short is still known; by any key, if a tool has sorted them. */
function kindOf(line: string): string | undefined {
  const first = /^\s*\{\s*"(session|blob|layer|id)"/.exec(line)?.[1];
  const keys = first ? [first] : Object.keys(parseJson(line) ?? {});
  return keys.includes('id') ? 'entry' : ['session', 'blob', 'layer'].find((key) => keys.includes(key));
}

function layerFile(line: string): FileChange {
  const { layer: path, ...node } = LayerLine.parse(JSON.parse(line));
  if (!isLayerPath(path)) throw new Error('Every other file must be in the log, where it can be seen.');
  if (node.kind !== 'file') return { path, node };
  return { path, node: { kind: 'file', executable: node.executable, bytes: decodeContents(node) } };
}

export const RECOVERED_TITLE = 'Recovered session';

function lostHead(index: number): SessionLine {
  const now = Date.now();
  const names = { session: `recovered-${now}-${index}`, title: RECOVERED_TITLE, project: 'project' };
  return { ...names, origin: 'import', created: now, updated: now };
}

/** Drops a line that is there twice, and stands in for one that has gone. */
function asTree(entries: Entry[]): Entry[] {
  const tree = new Map<string, Entry>();
  let previous: string | null = null;
  for (const entry of entries) {
    const { id, parent, time } = entry;
    if (parent !== null && !tree.has(parent)) {
      tree.set(parent, { id: parent, parent: previous, time, type: 'damaged', problem: 'It is missing.' });
    }
    if (!tree.has(id)) tree.set((previous = id), entry);
  }
  return [...tree.values()];
}

/** A piece at a time: a large export does not fit in one string. */
async function* linesOf(file: File): AsyncGenerator<string, undefined> {
  const STEP = 2 ** 22;
  const decoder = decoderFor(await readBytes(file.slice(0, 2)));
  let open = '';
  for (let at = 0; at < file.size; at += STEP) {
    const [first, ...rest] = decoder
      .decode(await readBytes(file.slice(at, at + STEP)), { stream: true })
      .split(/[\r\n]/);
    const lines = [open + first, ...rest];
    open = lines.pop() ?? '';
    if (open.length > MAX_LINE)
      throw new Error(`${file.name} has a line of over ${formatBytes(MAX_LINE)}, which no export has.`);
    yield* lines.filter((line) => line.trim());
  }
  if (open.trim()) yield open;
}
