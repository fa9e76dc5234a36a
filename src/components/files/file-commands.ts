import { counted } from '../../../common/words';
import { type FileTable } from '../../harness/log/files';
import type { FileChange } from '../../sandbox/sandbox';
import { joinPath } from '../../projects/paths';
import type { SourceFolder } from '../../projects/source';
import { openStore } from '../../store/open';
import type { Session } from '../../worker/session';
import { revealed } from '../kit/inert';
import { toast } from '../kit/toast.svelte';
import { additionsOf, checkUndo, copyOf, freePath, moved } from '../../projects/file-edits';
import { filesAt } from './workspace';

const present = (session: Session): FileTable => filesAt(session.state.history);

async function copy(session: Session, path: string): Promise<FileChange[]> {
  return copyOf(path, present(session), await openStore(), session.state.record.id);
}

/** Answers with the new path. */
export async function createPath(session: Session, typed: string, kind: 'file' | 'folder'): Promise<string> {
  const path = freePath(typed, present(session));
  const node = kind === 'file' ? { kind, bytes: new Uint8Array(), executable: false } : { kind };
  await session.editFiles([{ path, node }]);
  return path;
}

/** Answers with the new path. */
export async function movePath(session: Session, from: string, typed: string): Promise<string> {
  if (typed === from) return from;
  const to = freePath(typed, present(session));
  await session.editFiles(moved(await copy(session, from), from, to));
  return to;
}

export async function removePath(session: Session, path: string): Promise<void> {
  await editWithUndo(session, [{ path, node: null }], `Deleted ${revealed(path)}.`);
}

/** Adds what was dropped or picked, as an import would: .gitignore is honoured and secrets are withheld. */
export async function addFiles(session: Session, source: SourceFolder, folder: string): Promise<void> {
  const { readSurveyed, surveyProject } = await import('../../projects/survey');
  const survey = await surveyProject(source);
  if (survey.problem) throw new Error(survey.problem);
  const { files } = await readSurveyed(
    survey.found.map((found) => ({ ...found, path: joinPath(folder, found.path) })),
  );
  const before = present(session);
  const { added, secrets } = additionsOf(files, before);
  if (secrets.length > 0) await (await openStore()).withhold(session.state.record.id, secrets);

  const counts = {
    Added: added.filter(({ path, node }) => node?.kind === 'file' && !before.has(path)).length,
    Replaced: added.filter(({ path }) => before.has(path)).length,
    Withheld: secrets.length,
  };
  const said = Object.entries(counts).flatMap(([verb, count]) =>
    count > 0 ? [`${verb} ${counted(count, 'file')}.`] : [],
  );
  const [skipped, ...more] = survey.skipped;
  if (skipped)
    said.push(
      `Left out ${revealed(skipped.path)} (${skipped.reason})${more.length ? ` and ${more.length} more` : ''}.`,
    );
  if (added.length > 0) await editWithUndo(session, added, said.join(' ') || 'Added the folder.');
  else toast(said.join(' ') || 'There was nothing to add.');
}

export async function editWithUndo(session: Session, changes: FileChange[], message: string): Promise<void> {
  const before = present(session);
  const paths = [...new Set(changes.map(({ path }) => path))];
  const undo: FileChange[] = paths.map((path) => ({ path, node: null }));
  for (const path of paths) if (before.has(path)) undo.push(...(await copy(session, path)));
  await session.editFiles(changes);

  const after = present(session);
  async function run(): Promise<void> {
    checkUndo(paths, after, present(session));
    await session.editFiles(undo);
  }
  toast(message, { action: { label: 'Undo', run } });
}
