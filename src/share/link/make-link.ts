import { exactText } from '../../../common/encodings';
import type { ReadBlob } from '../../harness/log/blob';
import type { Entry, History, Suggestion } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { allOf, historyOf, settingsOf } from '../../harness/log/tree';
import { looksSecret } from '../../harness/policy/secrets';
import type { FileChange } from '../../sandbox/sandbox';
import type { SessionRecord, Store } from '../../store/store';
import { byPath, foldersAbove } from '../../projects/paths';
import { baseFor, isPublic } from './bases';
import { redactor, valuesIn } from './redact';
import { encodeRun, mapStrings, selfContained, type Branch } from './run-codec';
import { settingsToShare, sharedFileOf } from './shared';
import { packToken } from './token';

export interface LinkRequest {
  kind: 'playground' | 'run';
  record: SessionRecord;
  /** The branch, up to the chosen step. */
  history: History;
  /** For a playground. */
  task?: string;
  suggestion?: Suggestion;
  secrets: 'leave-out' | 'include';
  /** The user's own keys. They are removed whatever `secrets` says. */
  keys?: string[];
}

/** A link's token, with an account of what it holds. */
export interface MadeLink {
  token: string;
  files: string[];
  /** Secret-looking files, whether or not they went in. */
  secretFiles: string[];
  /** How many different values were removed from the rest. */
  removedValues: number;
  subagents: number;
}

/** A chosen step's moment is before its calls ran. A link takes their results too. */
export function upToEndOfStep(branch: History, length: number): History {
  const next = branch.findIndex(
    ({ type }, index) => index >= length && (type === 'request' || type === 'user'),
  );
  return next < 0 ? branch : branch.slice(0, next);
}

export async function makeLink(store: Store, request: LinkRequest): Promise<MadeLink> {
  const { kind, record, history, suggestion } = request;
  const secrets = await secretsOf(store, request);
  const leftOut = new Set(request.secrets === 'include' ? [] : secrets.paths);
  const { changes: all, missing } = await loadFiles(filesOf(history), (hashes) => store.readBlobs(hashes));
  if (missing.length > 0)
    throw new Error(`The contents of ${missing[0]} are gone from this browser. Delete it, or put it back.`);
  const files = all.filter(({ path }) => !leftOut.has(path)).sort(byPath);

  const head = { kind, project: record.project, suggestion };
  const run = kind === 'run' ? await runOf(store, request, leftOut) : undefined;
  const contents = run
    ? { ...head, title: record.title, ...run }
    : {
        ...head,
        task: request.task,
        settings: settingsToShare(settingsOf(history)),
        files: withoutImpliedFolders(files).map(sharedFileOf),
      };

  const { keys = [] } = request;
  const { clean, count } =
    request.secrets === 'include' ? redactor(keys, []) : redactor([...keys, ...secrets.values]);
  return {
    token: packToken(
      mapStrings(contents, (text, key) => (key === 'base64' ? text : clean(text))),
      baseFor(all),
    ),
    files: files.flatMap(({ path, node }) => (node?.kind === 'folder' ? [] : [path])),
    secretFiles: secrets.paths,
    removedValues: count(),
    subagents: run ? run.logs.length - 1 : 0,
  };
}

/** Every version that a secret-looking file has had, since any of them may have been printed. */
async function secretsOf(
  store: Store,
  { record, history }: LinkRequest,
): Promise<{ paths: string[]; values: string[] }> {
  const versions: FileChange[] = [];
  for (const { path, record: file } of allOf(history, 'checkpoint').flatMap(({ changes }) => changes)) {
    const [bytes] = file?.kind === 'file' && looksSecret(path) ? await store.readBlobs([file.hash]) : [];
    if (bytes) versions.push({ path, node: { kind: 'file', bytes, executable: false } });
  }
  const secret = versions.filter((version) => !isPublic(version));
  const withheld = await store.readWithheld(record.id, record.withheld);
  return {
    paths: [...new Set(secret.map(({ path }) => path))],
    values: [...secret, ...withheld].flatMap(({ node }) =>
      node?.kind === 'file' ? valuesIn(exactText(node.bytes) ?? '') : [],
    ),
  };
}

async function runOf(
  store: Store,
  { record, history }: LinkRequest,
  leftOut: Set<string>,
): ReturnType<typeof encodeRun> {
  const madeHere = new Map<string, Uint8Array>();
  const readBlob: ReadBlob = async (hash) => madeHere.get(hash) ?? (await store.readBlobs([hash]))[0];
  const withoutSecretFiles = (entry: Entry): Entry =>
    entry.type === 'checkpoint'
      ? { ...entry, changes: entry.changes.filter(({ path }) => !leftOut.has(path)) }
      : entry;

  const own = await selfContained(history, await store.readEntries(record.id), readBlob);
  for (const { hash, bytes } of own.blobs) madeHere.set(hash, bytes);
  const branches: Branch[] = [{ session: record.id, history: own.history.map(withoutSecretFiles) }];
  // The list grows while it is walked, so subagents of subagents are found too.
  for (const branch of branches) {
    for (const session of allOf(branch.history, 'result').flatMap(({ details }) => details.subagents ?? [])) {
      const child = await store.getSession(session);
      if (child?.parent?.session !== branch.session) continue;
      branches.push({
        session,
        title: child.title,
        parent: child.parent,
        history: historyOf(await store.readEntries(session)),
      });
    }
  }
  return encodeRun(branches, readBlob);
}

function withoutImpliedFolders(files: FileChange[]): FileChange[] {
  const implied = new Set(files.flatMap(({ path }) => foldersAbove(path)));
  return files.filter(({ path }) => !implied.has(path));
}
