import { decodeText } from '../../../common/encodings';
import { allOf } from '../../harness/log/tree';
import { looksSecret } from '../../harness/policy/secrets';
import type { FileChange } from '../../sandbox/sandbox';
import type { SessionRecord, Store } from '../../store/store';
import { isPublic } from './bases';
import { rewriteContents, type LinkContents } from './link-contents';
import { keysByShape, Redactor, searchable, type Finding } from './redact';
import { isPlaceholder, valuesIn, type NamedValue } from './secret-values';

export interface SecretChoices {
  secrets: 'leave-out' | 'include';
  /** Whether to remove a value, where the sender has decided on it. */
  choices?: ReadonlyMap<string, boolean>;
  /** The user's own keys. They are removed whatever `secrets` says. */
  keys?: string[];
}

type SourcedValue = NamedValue & { path: string };

/** Every version that a secret-looking file has had on any branch, since any of them may have been printed. */
export async function secretsOf(
  store: Store,
  record: SessionRecord,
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
  { secrets, choices, keys = [] }: SecretChoices,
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

/** `values` is all that may be secret in the contents, whether or not it was removed. */
export async function removeSecrets<Head extends object>(
  contents: LinkContents<Head>,
  known: SourcedValue[],
  wanted: SecretChoices,
): Promise<{ clean: LinkContents<Head>; values: Finding[] }> {
  const findings = await findingsIn(contents, known, wanted);
  const ownKeys = (wanted.keys ?? []).map((value) => ({
    value,
    source: 'Settings',
    removed: true,
    places: [],
  }));
  const clean = await rewriteContents(contents, new Redactor([...ownKeys, ...findings]));
  return { clean, values: findings.filter(({ places }) => places.length > 0) };
}
