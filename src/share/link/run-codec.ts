import { blobOf, type HashedBytes, type ReadBlob } from '../../harness/log/blob';
import { blobsOf, Entry, Milliseconds, type History } from '../../harness/log/entry';
import { randomId } from '../../../common/id';
import { bodyOf, encodeBody } from '../../harness/log/wire-delta';
import { decodeContents, encodeContents } from '../sessions/session-file';
import { settingsToShare, type SharedRun } from './shared';

// Random ids and hashes do not compress, and would be most of a link. So each becomes a position: `@e3` is
// the fourth entry of its log, `@b0` the first blob, `@s1` the second log. The recipient makes new ids and
// works the hashes out again, which also means that no hash in a link is taken on trust.

export interface Branch {
  session: string;
  title?: string;
  parent?: { session: string; callId: string };
  history: History;
}

type Packed = Pick<SharedRun, 'logs' | 'blobs'>;

export async function encodeRun(branches: Branch[], readBlob: ReadBlob): Promise<Packed> {
  const hashes = [...new Set(branches.flatMap(({ history }) => history.flatMap(blobsOf)))];
  const blobs = await Promise.all(
    hashes.map(async (hash) => encodeContents((await readBlob(hash)) ?? missing())),
  );
  const sessions = branches.map(({ session }) => session);

  const logs = branches.map(({ title, parent, history }) => {
    const names = new Map([
      ...positions('b', hashes),
      ...positions('s', sessions),
      ...positions(
        'e',
        history.map(({ id }) => id),
      ),
    ]);
    const shorten = (text: string): string => names.get(text) ?? (text.startsWith('@') ? `@${text}` : text);
    const entries = history.map(({ id: _id, parent: _parent, time, ...entry }, index) => ({
      time: time - (history[index - 1]?.time ?? 0),
      ...mapStrings(
        entry.type === 'config' ? { ...entry, settings: settingsToShare(entry.settings) } : entry,
        shorten,
      ),
    }));
    return {
      title,
      parent: parent && { log: sessions.indexOf(parent.session), callId: parent.callId },
      entries,
    };
  });
  return { logs, blobs };
}

export function decodeRun({ logs, blobs: contents }: Packed): { branches: Branch[]; blobs: HashedBytes[] } {
  const blobs = contents.map((content) => blobOf(decodeContents(content)));
  const hashes = blobs.map(({ hash }) => hash);
  const sessions = logs.map(randomId);

  const branches = logs.map(({ title, parent, entries }, log): Branch => {
    const ids = entries.map(randomId);
    const lists: Record<string, string[]> = { e: ids, s: sessions, b: hashes };
    const lengthen = (text: string): string => {
      const [, list = '', position] = /^@([esb])(\d+)$/.exec(text) ?? [];
      return lists[list]?.[Number(position)] ?? text.replace(/^@@/, '@');
    };
    let time = 0;
    const history = entries.map((entry, index): Entry => {
      time = Milliseconds.safeParse(time + entry.time).data ?? time;
      const head = { id: ids[index] ?? '', parent: ids[index - 1] ?? null, time };
      const damaged = {
        ...head,
        type: 'damaged',
        problem: 'This part of the link could not be read.',
      } as const;
      return Entry.safeParse({ ...mapStrings(entry, lengthen), ...head }).data ?? damaged;
    });
    // Only an earlier log can be a parent, so that they cannot form a circle.
    const parentSession = sessions[parent && parent.log >= 0 && parent.log < log ? parent.log : 0] ?? '';
    const origin = log === 0 ? undefined : { session: parentSession, callId: parent?.callId ?? '' };
    return { session: sessions[log] ?? '', title, parent: origin, history };
  });
  return { branches, blobs };
}

/** A branch that needs no other: a request that was written against one on an abandoned branch is spelled out. */
export async function selfContained(
  history: History,
  entries: readonly Entry[],
  readBlob: ReadBlob,
): Promise<{ history: History; blobs: HashedBytes[] }> {
  const ids = new Set(history.map(({ id }) => id));
  const blobs: HashedBytes[] = [];
  const kept: Entry[] = [];
  for (const entry of history) {
    if (entry.type === 'rewind' || entry.type === 'link' || entry.type === 'queued') continue;
    if (entry.type !== 'request' || entry.body.base === null || ids.has(entry.body.base)) {
      kept.push(entry);
      continue;
    }
    const whole = encodeBody(await bodyOf(entry, entries, readBlob), undefined);
    blobs.push(...whole.blobs);
    kept.push({ ...entry, body: whole.delta });
  }
  return { history: kept, blobs };
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    typeof inner === 'string' ? change(inner) : inner,
  );
}

function positions(list: string, names: string[]): [string, string][] {
  return names.map((name, index) => [name, `@${list}${index}`]);
}

function missing(): never {
  throw new Error(
    'Some of what this run stored is gone from this browser, so it cannot be shared. Share a playground.',
  );
}
