import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { findMoves, type NamedBytes } from '../../../common/moves';
import type { FileChange, FileNode } from '../../sandbox/sandbox';
import { sameNode } from '../same-node';
import { nodeAt } from './read-folder';
import type { SentFiles } from './sent-files';
import { checkFolders, checkName, linkInside, Refusal } from './write-guards';

export interface Written {
  written: string[];
  deleted: string[];
  /** Left as they were on purpose. */
  refused: { path: string; reason: string }[];
  failed: { path: string; reason: string }[];
}

/** One thing to do to the folder. It writes `node`, or without one removes what is there. */
interface Step extends FileChange {
  /** What was found there. */
  found?: { node: FileNode; stats: fs.Stats };
  /** A write that has to wait until something else is out of its way. */
  waits?: boolean;
}

/**
 * Applies `changes`, in which each deleted path is listed, to the folder that `given` was read from. A path is
 * touched only while it still is exactly what the sandbox was given. So that nothing is lost wherever this fails or
 * is killed, it first hands `backUp` all that it will replace or delete, then writes, and deletes last.
 */
export function writeBack(
  root: string,
  given: SentFiles,
  changes: FileChange[],
  backUp: (paths: string[]) => void,
): Written {
  const report: Written = { written: [], deleted: [], refused: [], failed: [] };
  function attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (error instanceof Refusal) report.refused.push({ path, reason: message });
      else report.failed.push({ path, reason: `the system refused (${code ?? message})` });
    }
  }

  const steps = plan(root, given, changes, attempt);
  // Children are written after their folders, and deleted before them.
  const [writes, removals] = [steps.filter(({ node }) => node), steps.filter(({ node }) => !node).reverse()];
  const leaving = filesIn(removals.map(({ path, found }) => ({ path, node: found?.node ?? null })));
  const moves = findMoves(leaving, filesIn(writes));
  const modes = movedModes(moves, removals);
  const endangered = steps.filter(({ found }) => found && found.node.kind !== 'folder');
  if (endangered.length > 0) backUp(endangered.map(({ path }) => path));

  /** A file that was only edited keeps its mode, however much it looks like one that is deleted. */
  function modeFor({ path, node, found }: Step): number | undefined {
    if (found?.node.kind !== 'file') return modes.get(path);
    const source = moves.has(path)
      ? removals.find((step) => step.path === moves.get(path))?.found
      : undefined;
    return (source && sameNode(source.node, node) ? source : found).stats.mode;
  }

  function carryOut(step: Step): void {
    const { path, node, found } = step;
    checkUntouched(root, step);
    const place = join(root, path);
    if (node) write(place, node, modeFor(step));
    else if (found?.node.kind !== 'folder') fs.unlinkSync(place);
    else if (fs.readdirSync(place).length > 0) throw new Refusal('it holds files that were not deleted');
    else fs.rmdirSync(place);
    if ((node ?? found?.node)?.kind !== 'folder') report[node ? 'written' : 'deleted'].push(path);
  }

  for (const step of writes.filter(({ waits }) => !waits)) attempt(step.path, () => carryOut(step));
  const hasFailed = report.failed.length > 0;
  const refused = new Set(report.refused.map(({ path }) => path));
  const unfinishedMoves = findMoves(leaving, filesIn(changes.filter(({ path }) => refused.has(path))));
  const destinations = new Map([...unfinishedMoves].map(([to, from]) => [from, to]));
  for (const step of [...removals, ...writes.filter(({ waits }) => waits)]) {
    attempt(step.path, () => {
      if (hasFailed) throw new Refusal('nothing is deleted after a write has failed');
      if (!step.node && destinations.has(step.path))
        throw new Refusal(`it was moved to ${destinations.get(step.path)}, which was not written`);
      carryOut(step);
    });
  }
  return report;
}

/** The steps that may be taken, sorted by path. It changes nothing. */
function plan(
  root: string,
  given: SentFiles,
  changes: FileChange[],
  attempt: (path: string, work: () => void) => void,
): Step[] {
  const steps: Step[] = [];
  const removes = ({ path, node }: FileChange): boolean =>
    given.has(path) && (!node || (node.kind === 'folder') !== given.isFolder(path));
  const removed = new Set(changes.filter(removes).map(({ path }) => path));
  // On macOS and Windows, `Cart.js` is in the way of `cart.js`.
  const folded = (path: string): string => path.normalize().toLowerCase();
  const removedInAnyCase = new Set([...removed].map(folded));
  const isInTheWay = (path: string): boolean =>
    removed.has(path) ||
    (removedInAnyCase.has(folded(path)) && !given.has(path) && fs.existsSync(join(root, path)));

  for (const { path, node } of changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    attempt(path, () => {
      checkName(path);
      const wanted = node?.kind === 'symlink' ? linkInside(path, node.target) : node;
      const waits = !!wanted && upwardsFrom(path).some(isInTheWay);
      if (waits && !removed.has(path)) return void steps.push({ path, node: wanted, waits });

      const found = look(root, path);
      if (sameNode(found?.node, wanted)) return;
      if (found && !given.has(path))
        throw new Refusal('a file that the sandbox was not given is already there');
      if (!given.matches(path, found?.node)) throw new Refusal('it changed on disk meanwhile');
      if (!waits) return void steps.push({ path, node: wanted, found });
      const inside = found?.node.kind === 'folder' ? fs.readdirSync(join(root, path)) : [];
      if (inside.some((name) => !removed.has(`${path}/${name}`)))
        throw new Refusal('it holds files that were not deleted');
      steps.push({ path, node: null, found }, { path, node: wanted, waits });
    });
  }
  return steps;
}

/** The path, then each folder above it. */
function upwardsFrom(path: string): string[] {
  return path === '.' ? [] : [path, ...upwardsFrom(posix.dirname(path))];
}

function statsAt(root: string, path: string): fs.Stats | undefined {
  return checkFolders(root, path) ? fs.lstatSync(join(root, path), { throwIfNoEntry: false }) : undefined;
}

function look(root: string, path: string): Step['found'] {
  const stats = statsAt(root, path);
  const node = stats && nodeAt(root, path, stats);
  if (stats && !node) throw new Refusal('it is not a regular file');
  return stats && node && { node, stats };
}

/** A large backup takes a while, and the user may be typing. */
function checkUntouched(root: string, { path, found }: Step): void {
  const stamp = (stats?: fs.Stats): string =>
    !stats ? 'nothing' : stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
  if (stamp(statsAt(root, path)) !== stamp(found?.stats)) throw new Refusal('it changed on disk meanwhile');
}

function filesIn(changes: FileChange[]): NamedBytes[] {
  return changes.flatMap(({ path, node }) => (node?.kind === 'file' ? { path, bytes: node.bytes } : []));
}

/** The sandbox knows only the executable bit. The rest of a mode, which may keep a file private, is on disk. */
function movedModes(moves: Map<string, string>, removals: Step[]): Map<string, number | undefined> {
  const removed = new Map(removals.map(({ path, found }) => [path, found?.stats.mode]));
  const modes = new Map<string, number | undefined>();
  for (const [to, from] of moves) {
    const sources = upwardsFrom(from);
    // Its folders may have moved with it.
    for (const [depth, path] of upwardsFrom(to).entries())
      modes.set(path, modes.get(path) ?? removed.get(sources[depth] ?? ''));
  }
  return modes;
}

/** By renaming, so that no file is ever half written, and a hard link's other names are left alone. */
function write(place: string, node: FileNode, oldMode: number | undefined): void {
  fs.mkdirSync(dirname(place), { recursive: true });
  if (node.kind === 'folder') return fs.mkdirSync(place, { mode: (oldMode ?? 0o777) | 0o700 });
  const draft = join(dirname(place), `.tabwright-${randomUUID()}`);
  try {
    if (node.kind === 'symlink') {
      fs.symlinkSync(node.target, draft);
    } else {
      fs.writeFileSync(draft, node.bytes, { flag: 'wx', mode: oldMode ?? (node.executable ? 0o777 : 0o666) });
      if (oldMode !== undefined) fs.chmodSync(draft, withExecutable(oldMode & 0o777, node.executable));
    }
    fs.renameSync(draft, place);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function withExecutable(mode: number, executable: boolean): number {
  if (Boolean(mode & 0o100) === executable) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
