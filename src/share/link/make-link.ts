import { decodeText } from '../../../common/encodings';
import type { ReadBlob } from '../../harness/log/blob';
import { blobsOf, type Entry, type History, type Suggestion } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { allOf, historyOf, settingsOf } from '../../harness/log/tree';
import { looksSecret } from '../../harness/policy/secrets';
import type { FileChange } from '../../sandbox/sandbox';
import type { SessionRecord, Store } from '../../store/store';
import { byPath, foldersAbove } from '../../projects/paths';
import { baseFor, isPublic } from './bases';
import { rewriteContents, type LinkContents } from './link-contents';
import { keysByShape, Redactor, searchable, type Finding } from './redact';
import { encodeRun, selfContained, type Branch } from './run-codec';
import { isPlaceholder, valuesIn, type NamedValue } from './secret-values';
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
  /** Whether to remove a value, where the sender has decided on it. */
  choices?: ReadonlyMap<string, boolean>;
  /** The user's own keys. They are removed whatever `secrets` says. */
  keys?: string[];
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
  const secrets = await secretsOf(store, request);
  const leftOut = new Set(request.secrets === 'include' ? [] : secrets.paths);
  const { changes: all, missing } = await loadFiles(filesOf(history), (hashes) => store.readBlobs(hashes));
  if (missing.length > 0)
    throw new Error(`The contents of ${missing[0]} are gone from this browser. Delete it, or put it back.`);
  const files = all.filter(({ path }) => !leftOut.has(path)).sort(byPath);

  const head = { kind, project: record.project, suggestion };
  const original: LinkContents<object> =
    kind === 'run'
      ? { head, files: [], ...(await runOf(store, request, leftOut)) }
      : {
          head: { ...head, task, settings: settingsToShare(settingsOf(history)) },
          files: withoutImpliedFolders(files),
          branches: [],
          blobs: new Map(),
        };

  const { keys = [] } = request;
  const findings = await findingsIn(original, secrets.values, request);
  const ownKeys = keys.map((value) => ({ value, source: 'Settings', removed: true, places: [] }));
  const clean = await rewriteContents(original, new Redactor([...ownKeys, ...findings]));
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
    values: findings.filter(({ places }) => places.length > 0),
    subagents: Math.max(0, branches.length - 1),
  };
}

type SourcedValue = NamedValue & { path: string };

/** Every version that a secret-looking file has had on any branch, since any of them may have been printed. */
async function secretsOf(
  store: Store,
  { record }: LinkRequest,
): Promise<{ paths: string[]; values: SourcedValue[] }> {
  const versions: FileChange[] = [];
  const entries = await store.readEntries(record.id);
  for (const { path, record: file } of allOf(entries, 'checkpoint').flatMap(({ changes }) => changes)) {
    const [bytes] = file?.kind === 'file' && looksSecret(path) ? await store.readBlobs([file.hash]) : [];
    if (bytes) versions.push({ path, node: { kind: 'file', bytes, executable: false } });
  }
  const secret = versions.filter((version) => !isPublic(version));
  const withheld = await store.readWithheld(record.id, record.withheld);
  return {
    paths: [...new Set(secret.map(({ path }) => path))],
    values: [...secret, ...withheld].flatMap(({ path, node }) => {
      const text = node?.kind === 'file' ? decodeText(node.bytes)?.text : undefined;
      return valuesIn(text ?? '').map((value) => ({ ...value, path }));
    }),
  };
}

/** The values of secret-looking files and all that has a key's shape, each removed or kept as the sender wants. */
async function findingsIn(
  contents: LinkContents<object>,
  known: SourcedValue[],
  { secrets, choices, keys = [] }: LinkRequest,
): Promise<Finding[]> {
  const findings = new Map<string, Finding>();
  function add(value: string, secret: boolean, source?: string): void {
    const removed = choices?.get(value) ?? (secret && secrets === 'leave-out');
    if (!findings.has(value) && !keys.includes(value))
      findings.set(value, { value, source, removed, places: [] });
  }
  const secretsFirst = known.toSorted((a, b) => Number(b.secret) - Number(a.secret));
  for (const { name, value, secret, path } of secretsFirst)
    add(value, secret, name ? `${name} in ${path}` : path);

  function scan(text: string): string {
    for (const value of keysByShape(text)) add(value, !isPlaceholder(value));
    return text;
  }
  await rewriteContents(contents, {
    text: scan,
    path: (path) => path,
    bytes: async (bytes) => (scan(searchable(bytes).text), bytes),
  });
  return [...findings.values()];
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
