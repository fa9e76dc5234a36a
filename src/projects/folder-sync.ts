import { applyPatch, structuredPatch } from 'diff';
import { bytesOf, exactText } from '../../common/encodings';
import { hashOf, type ReadBlob } from '../harness/log/blob';
import type { History } from '../harness/log/entry';
import { filesOf } from '../harness/log/files';
import { looksSecret } from '../harness/policy/secrets';
import type { FileChange } from '../sandbox/sandbox';
import type { FolderLink } from '../store/store';
import { foldersAbove } from './paths';

/** The folder on the user's disk. */
export interface Disk {
  /** The files that an import would take. */
  list(): Promise<string[]>;
  /** Undefined where there is no file. */
  hash(path: string): Promise<string | undefined>;
  read(path: string): Promise<Uint8Array>;
  write(path: string, bytes: Uint8Array): Promise<void>;
  remove(path: string): Promise<void>;
}

/** A session and its folder. The functions here keep `link` up to date, and the caller stores it. */
export interface Pair {
  disk: Disk;
  link: Pick<FolderLink, 'agreed' | 'readIn'>;
  history: History;
  withheld: string[];
  readBlob: ReadBlob;
  readLayer(): Promise<FileChange[]>;
  backUp(files: FileChange[]): Promise<void>;
}

/**
 * The version of each file on disk that the session knows of. An edit counts as read in only once this
 * branch of the log has it, so after a crash or a rewind it is read in again, not written over.
 */
export function knownFiles({ link, history }: Pair): Map<string, { hash: string; bytes?: Uint8Array }> {
  const lastRecorded = new Map<string, number>();
  for (const entry of history) {
    if (entry.type !== 'checkpoint' || entry.by === 'import') continue;
    for (const { path, record } of entry.changes) {
      lastRecorded.set(`${record?.kind === 'file' ? record.hash : undefined} ${path}`, entry.time);
    }
  }
  const known = new Map<string, { hash: string; bytes?: Uint8Array }>();
  for (const [path, hash] of link.agreed) known.set(path, { hash });
  for (const { path, onDisk, inSession, bytes, time } of link.readIn) {
    if ((lastRecorded.get(`${inSession} ${path}`) ?? -1) < time) continue;
    if (onDisk) known.set(path, { hash: onDisk, bytes });
    else known.delete(path);
  }
  return known;
}

export function agree({ link }: Pair, path: string, hash: string | undefined): void {
  if (hash) link.agreed.set(path, hash);
  else link.agreed.delete(path);
  link.readIn = link.readIn.filter((edit) => edit.path !== path);
}

export interface OutsideEdits {
  changes: FileChange[];
  /** Secret-looking files that are new or have changed. They stay out of the session. */
  withhold: FileChange[];
  /** Changed on both sides in ways that do not merge. The version on disk was taken. */
  replaced: string[];
}

/** What the user has changed on disk since the session last looked. */
export async function readOutsideEdits(pair: Pair): Promise<OutsideEdits> {
  const { disk, link, history, readBlob } = pair;
  const edits: OutsideEdits = { changes: [], withhold: [], replaced: [] };
  const [known, files] = [knownFiles(pair), filesOf(history)];

  for (const path of [...new Set([...(await disk.list()), ...known.keys()])].sort()) {
    const [base, onDisk, record] = [known.get(path), await disk.hash(path), files.get(path)];
    if (onDisk === base?.hash) continue;
    const ours = record?.kind === 'file' ? record : undefined;
    if (onDisk === ours?.hash) {
      agree(pair, path, onDisk);
      continue;
    }
    const theirs = onDisk ? await disk.read(path) : undefined;
    if (theirs && looksSecret(path) && (pair.withheld.includes(path) || !(ours && base))) {
      edits.withhold.push({ path, node: { kind: 'file', bytes: theirs, executable: false } });
      agree(pair, path, onDisk);
      continue;
    }

    let merged: Uint8Array | undefined;
    if (ours?.hash !== base?.hash) {
      merged =
        base && ours && merge(base.bytes ?? (await readBlob(base.hash)), await readBlob(ours.hash), theirs);
      if (!merged) edits.replaced.push(path);
    }
    const bytes = merged ?? theirs;
    // A file may now stand where a folder stood, and the other way round.
    const inTheWay = [path, ...foldersAbove(path)].find(
      (part) => files.has(part) && files.get(part)?.kind !== (part === path ? 'file' : 'folder'),
    );
    if (bytes && inTheWay && files.delete(inTheWay)) edits.changes.push({ path: inTheWay, node: null });
    edits.changes.push({
      path,
      node: bytes ? { kind: 'file', bytes, executable: ours?.executable ?? false } : null,
    });
    const inSession = merged ? hashOf(merged) : onDisk;
    link.readIn.push({ path, onDisk, inSession, bytes: merged && theirs, time: Date.now() });
  }
  // Deletions first, so that they cannot take a new file along.
  edits.changes.sort((a, b) => Number(Boolean(a.node)) - Number(Boolean(b.node)));
  return edits;
}

/** Our change, made to their version. Undefined when they touch the same lines. */
function merge(...versions: (Uint8Array | undefined)[]): Uint8Array | undefined {
  const [base, ours, theirs] = versions.map((bytes) => bytes && exactText(bytes));
  if (base === undefined || ours === undefined || theirs === undefined) return undefined;
  const apply = (changed: string, onto: string): string | false => {
    const patch = structuredPatch('', '', base, changed, '', '', { context: 2, maxEditLength: 2000 });
    return patch ? applyPatch(onto, patch, { autoConvertLineEndings: false }) : false;
  };
  // A hunk can fit in the wrong place. If both orders give one text, none did.
  const merged = apply(ours, theirs);
  return merged !== false && merged === apply(theirs, ours) ? bytesOf(merged) : undefined;
}
