import * as z from 'zod/mini';
import { Failure } from '../../shell/errors.ts';
import { entriesOf, orMissing } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { baseName, joinPath, relativePath } from '../../shell/paths.ts';
import { leadsOutside } from '../../shell/tar.ts';

import { Manifest, type Project, readJson, readManifest, writeJson } from './project.ts';

const flag = z.optional(z.boolean());

/** A package as package-lock.json records it. */
const Entry = z.extend(Manifest, {
  resolved: z.optional(z.string()),
  integrity: z.optional(z.string()),
  link: flag,
  dev: flag,
  optional: flag,
  devOptional: flag,
  peer: flag,
  inBundle: flag,
  hasInstallScript: flag,
});
export type Entry = z.infer<typeof Entry>;

/** Packages by their place, such as 'node_modules/a/node_modules/b'. The project itself is ''. */
export type Tree = Map<string, Entry>;

const OldEntry = z.looseObject({
  requires: z.optional(z.unknown()),
  dependencies: z.optional(z.record(z.string(), z.unknown())),
});
const Lockfile = z.looseObject({ packages: z.optional(z.record(z.string(), Entry)) });

const RECORDED =
  'bundleDependencies deprecated hasInstallScript license workspaces dependencies bin devDependencies engines funding optionalDependencies peerDependencies peerDependenciesMeta cpu os';
const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

export function checkName(name: string): string {
  if (!PACKAGE_NAME.test(name)) throw new Failure(`'${name}' is not a valid package name`);
  return name;
}

export const isInstalled = (place: string): boolean => /(^|\/)node_modules\//.test(place);
export const nameAt = (place: string): string => place.replace(/^(.*\/)?node_modules\//, '');
export const slotIn = (place: string, name: string): string => joinPath(place, `node_modules/${name}`);

/** The place that `require(name)` finds from another place. */
export function lookUp(tree: Tree, from: string, name: string): string | undefined {
  if (tree.has(slotIn(from, name))) return slotIn(from, name);
  return from === '' ? undefined : lookUp(tree, from.slice(0, Math.max(0, from.lastIndexOf('/'))), name);
}

/** An object with its keys in npm's order. */
export function byName<T>(entries: Iterable<[string, T]>): Record<string, T> {
  return Object.fromEntries([...entries].sort(([a], [b]) => a.localeCompare(b, 'en')));
}

/** The fields of a package.json that a lockfile keeps. */
export function entryOf(manifest: Manifest): Entry {
  const { name = '', version, bin } = manifest;
  const binaries = Object.entries(typeof bin === 'string' ? { [baseName(name)]: bin } : (bin ?? {}));
  const all: Manifest = {
    ...manifest,
    bin: Object.fromEntries(binaries.map(([command, file]) => [command, file.replace(/^\.\//, '')])),
  };
  const isEmpty = (value: unknown): boolean =>
    !value || (typeof value === 'object' && Object.keys(value).length === 0);
  const ordered = (value: unknown): unknown =>
    typeof value === 'object' && value && !Array.isArray(value) ? byName(Object.entries(value)) : value;
  return {
    version,
    ...Object.fromEntries(
      RECORDED.split(' ').flatMap((key) => (isEmpty(all[key]) ? [] : [[key, ordered(all[key])]])),
    ),
  };
}

/** Lockfile version 1 nests its packages, and calls their dependencies `requires`. */
function flatten(parent: string, dependencies: Record<string, unknown> = {}): [string, Entry][] {
  return Object.entries(dependencies).flatMap(([name, json]): [string, Entry][] => {
    const { requires, dependencies: nested, ...rest } = OldEntry.parse(json);
    return [
      [slotIn(parent, name), Entry.parse({ ...rest, dependencies: requires })],
      ...flatten(slotIn(parent, name), nested),
    ];
  });
}

export async function readLockfile(fs: ShellFs, root: string): Promise<Tree | undefined> {
  const json = await readJson(fs, joinPath(root, 'package-lock.json'));
  if (json === undefined) return undefined;
  const lockfile = Lockfile.safeParse(json).data;
  if (!lockfile) throw new Failure('package-lock.json is not a lockfile. Delete it to make a new one.');
  // The entries as they were written, so that saving them again moves no key.
  const written = Object.entries(lockfile.packages ?? {}).map(([place, entry]): [string, Entry] => [
    place,
    { ...(json as typeof lockfile).packages?.[place], ...entry },
  ]);
  const tree = new Map(lockfile.packages ? written : flatten('', OldEntry.parse(json).dependencies));
  const escaping = [...tree].find(
    ([place, entry]) => (isInstalled(place) && leadsOutside(place)) || (!entry.link && place.startsWith('/')),
  );
  if (escaping) throw new Failure(`package-lock.json names a place outside the project: ${escaping[0]}`);
  return tree;
}

export async function writeLockfile(fs: ShellFs, { root, manifest }: Project, tree: Tree): Promise<void> {
  const packages = byName(tree);
  const lockfile = {
    name: manifest.name ?? baseName(root),
    version: manifest.version,
    lockfileVersion: 3,
    requires: true,
    packages,
  };
  await writeJson(fs, joinPath(root, 'package-lock.json'), lockfile);
}

/** What really lies in node_modules, below each of these places. */
export async function readInstalled(fs: ShellFs, root: string, places = ['']): Promise<Tree> {
  const tree: Tree = new Map();
  async function scan(folder: string): Promise<void> {
    for (const { name, kind } of (await orMissing(entriesOf(fs, joinPath(root, folder)))) ?? []) {
      const place = joinPath(folder, name);
      const path = joinPath(root, place);
      if (name.startsWith('.') || kind === 'file') continue;
      if (kind === 'symlink')
        tree.set(place, {
          resolved: relativePath(root, (await orMissing(fs.realpath(path))) ?? path),
          link: true,
        });
      else if (name.startsWith('@')) await scan(place);
      else {
        const manifest = (await orMissing(readManifest(fs, path))) ?? {};
        tree.set(place, {
          ...(manifest.name !== nameAt(place) && { name: manifest.name }),
          ...entryOf({ ...manifest, devDependencies: undefined }),
        });
        await scan(joinPath(place, 'node_modules'));
      }
    }
  }
  for (const place of places) await scan(joinPath(place, 'node_modules'));
  return tree;
}
