import * as z from 'zod';
import { isLayerPath } from '../../harness/log/files';
import { Suggestion } from '../../harness/log/entry';
import { DEFAULT_SETTINGS, Settings } from '../../harness/settings';
import type { FileChange } from '../../sandbox/sandbox';
import { isPlainPath } from '../../projects/paths';
import { Contents, decodeContents, encodeContents } from '../sessions/session-file';

// What a link holds. Every field is from a stranger.

const MAX_LOGS = 1000;
const MAX_ENTRIES = 100_000;

const Path = z.string().refine((path) => isPlainPath(path) && !isLayerPath(path));

const SharedFile = z.union([
  z.object({ path: Path, executable: z.boolean().optional() }).and(Contents),
  z.object({ path: Path, target: z.string() }),
  // Strict, or a file with damaged contents would pass for a folder.
  z.strictObject({ path: Path }),
]);
export type SharedFile = z.infer<typeof SharedFile>;

const head = { project: z.string(), title: z.string().default(''), suggestion: Suggestion.optional() };

const Playground = z.object({
  kind: z.literal('playground'),
  ...head,
  task: z.string().default(''),
  preview: z.boolean().optional(),
  settings: Settings.prefault({}),
  files: z.array(SharedFile),
});

export const SharedRun = z.object({
  kind: z.literal('run'),
  ...head,
  /** The run itself, then its subagents. Each is one branch, in the form that run-codec.ts gives it. */
  logs: z
    .array(
      z.object({
        title: z.string().optional(),
        parent: z.object({ log: z.int(), callId: z.string() }).optional(),
        entries: z.array(z.looseObject({ time: z.number() })),
      }),
    )
    .min(1)
    .max(MAX_LOGS)
    .refine((logs) => logs.reduce((sum, { entries }) => sum + entries.length, 0) <= MAX_ENTRIES),
  blobs: z.array(Contents),
});
export type SharedRun = z.infer<typeof SharedRun>;

export const Shared = z.discriminatedUnion('kind', [Playground, SharedRun]);
export type Shared = z.infer<typeof Shared>;

export function sharedFileOf({ path, node }: FileChange): SharedFile {
  if (node?.kind === 'symlink') return { path, target: node.target };
  if (node?.kind !== 'file') return { path };
  return { path, ...encodeContents(node.bytes), ...(node.executable && { executable: true }) };
}

export function fileOfShared(file: SharedFile): FileChange {
  const { path } = file;
  if ('target' in file) return { path, node: { kind: 'symlink', target: file.target } };
  if (!('text' in file || 'base64' in file)) return { path, node: { kind: 'folder' } };
  return { path, node: { kind: 'file', bytes: decodeContents(file), executable: file.executable ?? false } };
}

/** Only what differs from the defaults. A saved endpoint's id means nothing in another browser. */
export function settingsToShare({ model, runtime: _runtime, ...settings }: Settings): Partial<Settings> {
  const changed = Object.entries(settings).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(DEFAULT_SETTINGS[name as keyof Settings]),
  );
  return { ...Object.fromEntries(changed), ...(model?.kind === 'scripted' && { model }) };
}
