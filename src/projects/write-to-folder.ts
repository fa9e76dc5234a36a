import { messageOf } from '../../common/errors';
import { findMoves, type NamedBytes } from '../../common/moves';
import { filesOf } from '../harness/log/files';
import { looksSecret } from '../harness/policy/secrets';
import type { FileChange, FileNode } from '../sandbox/sandbox';
import { changedFiles, importedFiles } from './changes';
import { agree, knownFiles, type Pair } from './folder-sync';
import { strandedPaths } from './git/stranded-work';
import { foldersAbove } from './paths';

export interface PlannedWrite {
  path: string;
  /** The hashes on disk and in the session; undefined where there is no file. */
  onDisk?: string;
  inSession?: string;
  /** The version on disk, where the session has only a merge of it. */
  diskBytes?: Uint8Array;
  /** Why it will be left alone. */
  obstacle?: string;
}

const CHANGED_ON_DISK = 'It has changed on disk. Your next message reads that change in.';
const STRANDED = "Your uncommitted work in it is now only in the sandbox's git, in a stash or a commit.";

const fileOf = (bytes: Uint8Array | undefined): FileNode | undefined =>
  bytes && { kind: 'file', bytes, executable: false };
const folded = (path: string): string => path.normalize().toLowerCase();

/** What writing the session's files to the folder would do. It changes nothing. */
export async function planWriteBack(pair: Pair): Promise<PlannedWrite[]> {
  const [known, files] = [knownFiles(pair), filesOf(pair.history)];
  const plan: PlannedWrite[] = [];
  // On macOS and Windows a file whose name changed only in case would seem to be there already.
  const leaving = new Set([...known.keys()].filter((path) => !files.has(path)).map(folded));
  for (const path of [...new Set([...known.keys(), ...files.keys()])].sort()) {
    const record = files.get(path);
    const inSession = record?.kind === 'file' ? record.hash : undefined;
    if (inSession === known.get(path)?.hash || record?.kind === 'symlink') continue;
    // A withheld file is missing from the session without anyone having deleted it.
    if (!inSession && looksSecret(path)) continue;
    const isRenamed = !known.has(path) && leaving.has(folded(path));
    const onDisk = isRenamed ? undefined : await pair.disk.hash(path);
    if (onDisk === inSession) continue;
    if (pair.withheld.includes(path))
      plan.push({ path, inSession, obstacle: 'A withheld file of that name is on disk.' });
    else if (onDisk !== known.get(path)?.hash) plan.push({ path, inSession, obstacle: CHANGED_ON_DISK });
    else plan.push({ path, onDisk, inSession, diskBytes: known.get(path)?.bytes });
  }
  for (const { path, after } of changedFiles(importedFiles(pair.history), files)) {
    if (after?.kind === 'symlink')
      plan.push({ path, obstacle: 'A browser cannot make a link. Use the patch.' });
  }
  return keepingWork(pair, plan);
}

/** The plan, without the steps that would take from the disk something that lands nowhere else on it. */
async function keepingWork({ readBlob, readLayer }: Pair, plan: PlannedWrite[]): Promise<PlannedWrite[]> {
  const loaded = await Promise.all(
    plan.map(async (step) => ({
      ...step,
      before: fileOf(step.diskBytes ?? (step.onDisk ? await readBlob(step.onDisk) : undefined)),
      after: fileOf(step.inSession ? await readBlob(step.inSession) : undefined),
    })),
  );
  const obstacles = new Map<string, string>();
  const isOpen = ({ path, obstacle }: PlannedWrite): boolean => !obstacle && !obstacles.has(path);
  const stranded = strandedPaths(await readLayer(), loaded.filter(isOpen));
  for (const path of stranded) obstacles.set(path, STRANDED);

  const staying = loaded.filter(({ path, onDisk }) => onDisk && obstacles.has(path)).map(({ path }) => path);
  for (const { path } of loaded.filter((step) => step.inSession && isOpen(step))) {
    const inTheWay = staying.find((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
    if (inTheWay) obstacles.set(path, `${inTheWay} stays, and is in its way.`);
  }

  const named = (path: string, node?: FileNode): NamedBytes[] =>
    node?.kind === 'file' ? [{ path, bytes: node.bytes }] : [];
  const moves = findMoves(
    loaded.flatMap((step) => (isOpen(step) && !step.inSession ? named(step.path, step.before) : [])),
    loaded.flatMap((step) =>
      isOpen(step) || stranded.includes(step.path) ? [] : named(step.path, step.after),
    ),
  );
  for (const [to, from] of moves) obstacles.set(from, `It was moved to ${to}, which cannot be written.`);
  return plan.map((step) =>
    obstacles.has(step.path) ? { path: step.path, obstacle: obstacles.get(step.path) } : step,
  );
}

/**
 * Carries out a plan that the user has seen, and answers with what it could not do. So that nothing is lost wherever
 * this fails or the tab closes, it first backs up all that it will replace or delete, then writes, and deletes last.
 */
export async function writeBack(pair: Pair, plan: PlannedWrite[]): Promise<PlannedWrite[]> {
  const steps = plan.filter(({ obstacle }) => !obstacle);
  await backUp(pair, steps);

  const left: PlannedWrite[] = [];
  async function carryOut({ path, onDisk, inSession }: PlannedWrite): Promise<void> {
    try {
      const bytes = inSession ? await pair.readBlob(inSession) : undefined;
      if (inSession && !bytes) throw new Error('Its stored contents are missing from this browser.');
      if ((await pair.disk.hash(path)) !== onDisk) throw new Error(CHANGED_ON_DISK);
      await (bytes ? pair.disk.write(path, bytes) : pair.disk.remove(path));
      agree(pair, path, inSession);
    } catch (error) {
      left.push({ path, obstacle: messageOf(error) });
    }
  }

  const [writes, deletions] = [
    steps.filter(({ inSession }) => inSession),
    steps.filter(({ inSession }) => !inSession),
  ];
  const deleted = new Set(deletions.map(({ path }) => folded(path)));
  const emptied = new Set([...deleted].flatMap(foldersAbove));
  // A file may take the place of a folder, or of a file whose name differs only in case, and a folder that of a file.
  const waits = ({ path }: PlannedWrite): boolean =>
    emptied.has(folded(path)) || [path, ...foldersAbove(path)].some((part) => deleted.has(folded(part)));

  for (const step of writes.filter((write) => !waits(write))) await carryOut(step);
  const rest = [...deletions, ...writes.filter(waits)];
  if (left.length > 0)
    return [
      ...left,
      ...rest.map(({ path }) => ({ path, obstacle: 'Nothing is deleted after a write has failed.' })),
    ];
  for (const step of rest) await carryOut(step);
  return left;
}

async function backUp(pair: Pair, steps: PlannedWrite[]): Promise<void> {
  try {
    const files: FileChange[] = [];
    for (const { path, onDisk } of steps) {
      if (onDisk && (await pair.disk.hash(path)) === onDisk)
        files.push({ path, node: fileOf(await pair.disk.read(path)) ?? null });
    }
    if (files.length > 0) await pair.backUp(files);
  } catch (error) {
    throw new Error(`Nothing was written, because no backup could be made. ${messageOf(error)}`, {
      cause: error,
    });
  }
}
