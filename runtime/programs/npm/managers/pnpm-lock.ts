import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import * as z from 'zod/mini';
import { Failure } from '../../../shell/errors.ts';
import type { ShellFs } from '../../../shell/host.ts';
import { joinPath } from '../../../shell/paths.ts';
import { encode } from '../../../shell/text.ts';
import { splitSpec } from '../releases.ts';
import { readYaml } from '../yaml.ts';

/** pnpm shortens a longer folder name, and ends it with a hash. */
const MAX_FOLDER_NAME = 120;

const table = <T extends z.ZodMiniType>(value: T): z.ZodMiniOptional<z.ZodMiniRecord<z.ZodMiniString, T>> =>
  z.optional(z.record(z.string(), value));
const list = z.optional(z.array(z.string()));

const Direct = table(z.object({ specifier: z.coerce.string(), version: z.string() }));
const Importer = z.object({ dependencies: Direct, devDependencies: Direct, optionalDependencies: Direct });
const Package = z.object({
  resolution: z.optional(z.object({ integrity: z.optional(z.string()) })),
  dependencies: table(z.string()),
  optionalDependencies: table(z.string()),
  optional: z.optional(z.boolean()),
  requiresBuild: z.optional(z.boolean()),
  os: list,
  cpu: list,
  libc: list,
});
const Version = z.object({ lockfileVersion: z.coerce.number() });
const Contents = z.extend(Importer, {
  importers: table(Importer),
  packages: table(Package),
  snapshots: table(Package),
  patchedDependencies: table(z.union([z.string(), z.object({ path: z.string() })])),
});

type LockedPackage = z.infer<typeof Package> & { name: string; version: string; patch?: string };

export interface PnpmLock {
  format: number;
  /** By folder, from the workspace's root, which is '.'. */
  importers: Record<string, z.infer<typeof Importer>>;
  /** By key: `name@version`, and then in brackets the peers that this copy has. */
  packages: Map<string, LockedPackage>;
}

/** The key that a dependency's locked version stands for. An alias has the whole key as its version. */
export const keyOf = (name: string, version: string): string =>
  /^\d[^@(]*(\(|$)/.test(version) || /^[a-z+]+:/.test(version)
    ? `${name}@${version}`
    : version.replace(/^\//, '');

/** The folder below node_modules/.pnpm, named as pnpm names it, so that what it installed is found. */
export function folderNameOf(key: string): string {
  const name = key
    .replace(/[\\/:*?"<>|#]/g, '+')
    .replace(/\)$/, '')
    .replace(/\)\(|[()]/g, '_');
  if (name.length <= MAX_FOLDER_NAME && name === name.toLowerCase()) return name;
  return `${name.slice(0, MAX_FOLDER_NAME - 33)}_${bytesToHex(sha256(encode(name))).slice(0, 32)}`;
}

export async function readPnpmLock(fs: ShellFs, root: string): Promise<PnpmLock> {
  const path = joinPath(root, 'pnpm-lock.yaml');
  const json = await readYaml(fs, path, z.looseObject(Version.shape));
  const version = json?.lockfileVersion ?? 0;
  const contents = version >= 6 && version < 10 ? Contents.safeParse(json).data : undefined;
  if (!contents)
    throw new Failure(
      `pnpm-lock.yaml is in format ${version}, and this sandbox reads only 6 to 9. Nothing was changed.`,
    );
  const {
    importers = { '.': contents },
    packages = {},
    snapshots = packages,
    patchedDependencies = {},
  } = contents;
  const entries = Object.entries(snapshots).map(([written, snapshot]): [string, LockedPackage] => {
    const key = written.replace(/^\//, '');
    const id = key.replace(/\(.*/s, '');
    const { name, range } = splitSpec(id);
    const patch = key.includes('(patch_hash=')
      ? Object.entries(patchedDependencies).find(([other]) => other === id || other === name)?.[1]
      : undefined;
    const patched = key.startsWith(`${id}(patch_hash=`) && {
      patch: typeof patch === 'object' ? patch.path : '',
    };
    return [key, { ...packages[id], ...snapshot, name, version: range, ...patched }];
  });
  return { format: version, importers, packages: new Map(entries) };
}
