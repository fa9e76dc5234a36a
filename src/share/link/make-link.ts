import type { ReadBlob } from '../../harness/log/blob';
import { blobsOf, type Entry, type History, type Suggestion } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { allOf, historyOf, settingsOf } from '../../harness/log/tree';
import type { FileChange } from '../../sandbox/sandbox';
import type { SessionRecord, Store } from '../../store/store';
import { byPath, foldersAbove } from '../../projects/paths';
import { withoutPermissions } from '../sessions/permissions';
import { baseFor } from './bases';
import type { LinkContents } from './link-contents';
import type { Finding } from './redact';
import { removeSecrets, secretsOf, type SecretChoices } from './remove-secrets';
import { encodeRun, selfContained, type Branch } from './run-codec';
import { screenshotsIn, withoutScreenshots } from './screenshots';
import { settingsToShare, sharedFileOf } from './shared';
import { packToken } from './token';

export interface LinkRequest extends SecretChoices {
  kind: 'playground' | 'run';
  record: SessionRecord;
  /** The branch, up to the chosen step. */
  history: History;
  /** For a playground. */
  task?: string;
  /** A playground opens on its preview. */
  preview?: boolean;
  suggestion?: Suggestion;
  /** A run's screenshots stay out without this. */
  withScreenshots?: boolean;
}

/** A link's token, with an account of what it holds. */
export interface MadeLink {
  token: string;
  /** Without secrets. Empty for a playground. */
  title: string;
  files: string[];
  /** Secret-looking files, whether or not they went in. */
  secretFiles: string[];
  /** What may be secret in the rest, whether or not it was removed. */
  values: Finding[];
  subagents: number;
  /** Whether or not they went in. */
  screenshots: number;
}

/** A chosen step's moment is before its calls ran. A link takes their results too. */
export function upToEndOfStep(branch: History, length: number): History {
  const next = branch.findIndex(
    ({ type }, index) => index >= length && (type === 'request' || type === 'user'),
  );
  return next < 0 ? branch : branch.slice(0, next);
}

export async function makeLink(store: Store, request: LinkRequest): Promise<MadeLink> {
  const { kind, record, history, suggestion, task } = request;
  const secrets = await secretsOf(store, record);
  const leftOut = new Set(request.secrets === 'include' ? [] : secrets.paths);
  const { changes: all, missing } = await loadFiles(filesOf(history), (hashes) => store.readBlobs(hashes));
  if (missing.length > 0)
    throw new Error(`The contents of ${missing[0]} are gone from this browser. Delete it, or put it back.`);
  const files = all.filter(({ path }) => !leftOut.has(path)).sort(byPath);

  const settings = settingsOf(history);
  const head = { kind, project: record.project, suggestion };
  const run = kind === 'run' ? await runOf(store, request, leftOut) : undefined;
  const original: LinkContents<object> = run
    ? { head, files: [], ...(request.withScreenshots ? run : withoutScreenshots(run)) }
    : {
        head: {
          ...head,
          task,
          preview: request.preview || undefined,
          // Someone who is sent an app should meet it first, and no question about what its agent may do.
          settings: settingsToShare(request.preview ? withoutPermissions(settings) : settings),
        },
        files: withoutImpliedFolders(files),
        branches: [],
        blobs: new Map(),
      };

  const { clean, values } = await removeSecrets(original, secrets.values, request);
  const title = clean.branches[0]?.title ?? '';
  const branches = clean.branches.map((branch) => (branch.parent ? branch : { ...branch, title: undefined }));
  const body =
    kind === 'run'
      ? { title, ...(await encodeRun(branches, async (hash) => clean.blobs.get(hash))) }
      : { files: clean.files.map(sharedFileOf) };
  return {
    token: packToken({ ...clean.head, ...body }, baseFor(all)),
    title,
    files: files.flatMap(({ path, node }) => (node?.kind === 'folder' ? [] : [path])),
    secretFiles: secrets.paths,
    values,
    subagents: Math.max(0, branches.length - 1),
    screenshots: run ? screenshotsIn(run).length : 0,
  };
}

async function runOf(
  store: Store,
  { record, history }: LinkRequest,
  leftOut: Set<string>,
): Promise<Pick<LinkContents<object>, 'branches' | 'blobs'>> {
  const madeHere = new Map<string, Uint8Array>();
  const readBlob: ReadBlob = async (hash) => madeHere.get(hash) ?? (await store.readBlobs([hash]))[0];
  const withoutSecretFiles = (entry: Entry): Entry =>
    entry.type === 'checkpoint'
      ? {
          ...entry,
          leftOut: entry.leftOut && [],
          changes: entry.changes.filter(({ path }) => !leftOut.has(path)),
        }
      : entry;

  const own = await selfContained(history, await store.readEntries(record.id), readBlob);
  for (const { hash, bytes } of own.blobs) madeHere.set(hash, bytes);
  const branches: Branch[] = [
    { session: record.id, title: record.title, history: own.history.map(withoutSecretFiles) },
  ];
  // The list grows while it is walked, so subagents of subagents are found too.
  for (const branch of branches) {
    for (const session of allOf(branch.history, 'result').flatMap(({ details }) => details.subagents ?? [])) {
      const child = await store.getSession(session);
      if (child?.parent?.session !== branch.session) continue;
      branches.push({
        session,
        title: child.title,
        parent: child.parent,
        history: historyOf(await store.readEntries(session)).map(withoutSecretFiles),
      });
    }
  }
  const blobs = new Map<string, Uint8Array>();
  for (const hash of new Set(branches.flatMap((branch) => branch.history.flatMap(blobsOf)))) {
    const bytes = await readBlob(hash);
    if (bytes) blobs.set(hash, bytes);
  }
  return { branches, blobs };
}

function withoutImpliedFolders(files: FileChange[]): FileChange[] {
  const implied = new Set(files.flatMap(({ path }) => foldersAbove(path)));
  return files.filter(({ path }) => !implied.has(path));
}
