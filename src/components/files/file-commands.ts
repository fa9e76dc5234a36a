import { counted } from '../../../common/words';
import { changesBetween, type FileTable } from '../../harness/log/files';
import type { FileChange } from '../../sandbox/sandbox';
import { isSecret } from '../../projects/new-session';
import { foldersAbove, joinPath } from '../../projects/paths';
import type { SourceFolder } from '../../projects/source';
import { openStore } from '../../store/open';
import type { Session } from '../../worker/session';
import { revealed } from '../kit/inert';
import { toast } from '../kit/toast.svelte';
import { copyOf, freePath, moved } from './file-edits';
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
  const clash = files.find(({ path, node }) => (before.get(path)?.kind ?? node?.kind) !== node?.kind);
  if (clash)
    throw new Error(`${revealed(clash.path)} is already there, as another kind of thing. Nothing was added.`);

  const secrets = files.filter((file) => isSecret(file) && !before.has(file.path));
  const added = files.filter(
    (file) => !secrets.includes(file) && !(file.node?.kind === 'folder' && before.has(file.path)),
  );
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

/** Undoing is refused once any of these paths has changed again, since it would lose that change. */
export async function editWithUndo(session: Session, changes: FileChange[], message: string): Promise<void> {
  const before = present(session);
  const paths = [...new Set(changes.map(({ path }) => path))];
  const undo: FileChange[] = paths.map((path) => ({ path, node: null }));
  for (const path of paths) if (before.has(path)) undo.push(...(await copy(session, path)));
  await session.editFiles(changes);

  const after = present(session);
  async function run(): Promise<void> {
    const touched = new Set(paths);
    const later = changesBetween(after, present(session)).find(({ path }) =>
      [path, ...foldersAbove(path)].some((part) => touched.has(part)),
    );
    if (later)
      throw new Error(`${revealed(later.path)} has changed since. Rewind to get the earlier state back.`);
    await session.editFiles(undo);
  }
  toast(message, { action: { label: 'Undo', run } });
}
