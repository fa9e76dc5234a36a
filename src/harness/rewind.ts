import { PYTHON_LAYER } from '../../common/python-paths';
import type { FileChange } from '../sandbox/sandbox';
import { applyChanges, changesBetween, filesOf, type FileTable, type RecordChange } from './log/files';
import { isGitPath, layerSummaryOf, type LayerChange } from './log/layer';
import type { Log } from './log/log';
import { allOf, settingsOf } from './log/tree';

/**
 * Goes back to an entry, but keeps today's guards. Going back must not drop a deny rule, reopen the
 * network, or bring back settings of an imported log that the user turned down.
 */
export function rewindKeepingGuards(log: Log, to: string): void {
  const { mode, rules, runtime, mcpServers, model } = settingsOf(log.history);
  log.rewind(to);
  const then = settingsOf(log.history);
  const settings = { ...then, mode, rules, runtime, mcpServers, model: then.model ?? model };
  const differs = (name: keyof typeof settings): boolean =>
    JSON.stringify(settings[name]) !== JSON.stringify(then[name]);
  if ((['mode', 'rules', 'runtime', 'mcpServers', 'model'] as const).some(differs))
    log.append({ type: 'config', settings });
}

/** The user's own work that an undo left as it was. */
export interface KeptWork {
  paths: string[];
  git: boolean;
  packages: boolean;
}

/**
 * Takes back a message and what the agent did after it. What the user did meanwhile stays: their settings, and each
 * file as they last saved it. `layer` is `node_modules` and `.git` as they stand now; the part that the user has
 * changed is handed back, to be stored with the new branch.
 */
export function undoMessage(
  log: Log,
  id: string,
  layer: FileChange[],
): { kept: KeptWork; layer: LayerChange[] } {
  const { history } = log;
  const index = history.findIndex((entry) => entry.id === id && entry.type === 'user');
  const before = history[index]?.parent;
  if (!before) throw new Error('There is no such message to take back.');
  const theirs = allOf(history.slice(index), 'checkpoint').filter(({ by }) => by === 'user');

  const settings = settingsOf(history);
  log.rewind(before);
  if (JSON.stringify(settings) !== JSON.stringify(settingsOf(log.history)))
    log.append({ type: 'config', settings });

  const then = filesOf(log.history);
  const changes = changesBetween(
    then,
    withEdits(
      then,
      theirs.flatMap(({ changes }) => changes),
    ),
  );
  const kept = {
    paths: changes.flatMap(({ path, record }) => (record?.kind === 'folder' ? [] : [path])),
    git: theirs.some(({ git }) => git),
    packages: theirs.some(({ packages }) => packages),
  };
  const isKept = (path: string): boolean => (isGitPath(path) ? kept.git : kept.packages);
  const roots = ['.git', 'node_modules', PYTHON_LAYER].filter(isKept).map((path) => ({ path, node: null }));
  if (changes.length + roots.length === 0) return { kept, layer: [] };

  // What was admitted is part of the project as it came, and no change to it.
  const admitted = theirs
    .flatMap((entry) => (entry.admitted ? entry.changes : []))
    .filter(({ path }) => changes.some((change) => change.path === path && change.record));
  if (admitted.length > 0) log.append({ type: 'checkpoint', by: 'user', changes: admitted, admitted: true });

  const carried = [...roots, ...layer.filter(({ path }) => isKept(path))];
  const checkpoint = log.append({ type: 'checkpoint', by: 'user', ...layerSummaryOf(carried), changes }).id;
  return { kept, layer: carried.map((change) => ({ ...change, checkpoint })) };
}

/** The edits were made among other files, so a folder that one needs may be missing, or in its way. */
function withEdits(files: FileTable, edits: RecordChange[]): FileTable {
  const edited = new Map(files);
  for (const { path, record } of edits) {
    if (edited.get(path)?.kind === 'folder' && record?.kind !== 'folder')
      for (const other of edited.keys()) if (other.startsWith(`${path}/`)) edited.delete(other);
    applyChanges(edited, [{ path, record }]);
    if (record)
      for (const { index } of path.matchAll(/\//g)) edited.set(path.slice(0, index), { kind: 'folder' });
  }
  return edited;
}
