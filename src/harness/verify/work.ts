import type { EntryOf, History } from '../log/entry';
import { filesOf, sameRecord } from '../log/files';
import { allOf, isStep } from '../log/tree';

// What changed, as the log's checkpoints tell it.

type Checkpoint = EntryOf<'checkpoint'>;

/** A command that may install packages. An install's own scripts, and a test runner, are started by one too. */
const INSTALLS = /\b(npm|npx|pnpm|yarn|vitest|jest|pip3?|uvx?|poetry)\b/;
const REINSTALLS = /\bnpm (ci|clean-install)\b/;
/** As in `sed -i … node_modules/x/index.js && npm test`. */
const IN_PLACE = /(sed -i|>|\b(cp|mv|tee|patch) )[^&|]*(node_modules|site-packages)\//;

/** The paths of these checkpoints that now differ from what they were before the first. A scratch file does not. */
function pathsChangedIn(checkpoints: Checkpoint[], history: History): string[] {
  const [first] = checkpoints;
  if (!first) return [];
  const [before, now] = [filesOf(history.slice(0, history.indexOf(first))), filesOf(history)];
  const paths = new Set(checkpoints.flatMap(({ changes }) => changes.map(({ path }) => path)));
  return [...paths].filter((path) => {
    const [old, fresh] = [before.get(path), now.get(path)];
    return !sameRecord(old, fresh) && [old, fresh].some((record) => record && record.kind !== 'folder');
  });
}

/** `work` is the end of `history`. */
export function changedByAgent(work: History, history: History): string[] {
  return pathsChangedIn(
    allOf(work, 'checkpoint').filter(({ by }) => by === 'agent'),
    history,
  );
}

/** What the tests themselves wrote lies before their result, and does not count. What the user wrote meanwhile does. */
export function changedSince(
  run: EntryOf<'result'>,
  history: History,
): { paths: string[]; packages: boolean } {
  const end = history.indexOf(run);
  const start = history.slice(0, end).findLastIndex(isStep);
  const later = allOf(
    history.filter(
      (entry, index) => index > (entry.type === 'checkpoint' && entry.by === 'user' ? start : end),
    ),
    'checkpoint',
  );
  return { paths: pathsChangedIn(later, history), packages: later.some(({ packages }) => packages) };
}

/** Installed packages that the agent wrote to by other means than an install, and that are still there. */
export function handEditedPackages(history: History): string[] {
  const edited = new Set<string>();
  let written: string[] = [];
  for (const entry of history) {
    if (entry.type === 'checkpoint' && entry.packages) {
      const { removed } = entry.packages;
      for (const name of edited) if (removed.includes(name) || removed.includes('*')) edited.delete(name);
      if (entry.by === 'agent') written.push(...entry.packages.written);
    }
    if (entry.type === 'result') {
      const { command = '' } = entry.details;
      if (REINSTALLS.test(command)) edited.clear();
      const installed = entry.tool === 'run_tests' || (INSTALLS.test(command) && !IN_PLACE.test(command));
      for (const name of written) {
        if (installed) edited.delete(name);
        else edited.add(name);
      }
    }
    if (entry.type === 'result' || isStep(entry)) written = [];
  }
  return [...edited];
}
