import * as z from 'zod/mini';
import { Failure } from '../../shell/errors.ts';
import type { ShellFs } from '../../shell/host.ts';
import { baseName } from '../../shell/paths.ts';
import { leadsOutside } from '../../shell/tar.ts';
import { edgesOf, isPeer, type Overrides } from './graph.ts';
import { overridesOf } from './overrides.ts';
import { type Project, readJson, writeJson } from './project.ts';
import { Entry, isInstalled, nameAt, parentOf, slotIn, type Tree } from './tree.ts';

export interface Lockfile {
  version: number;
  tree: Tree;
}

const OldEntry = z.looseObject({
  version: z.optional(z.string()),
  bundled: z.optional(z.boolean()),
  requires: z.optional(z.unknown()),
  dependencies: z.optional(z.record(z.string(), z.unknown())),
});
const Contents = z.looseObject({
  lockfileVersion: z.optional(z.number()),
  packages: z.optional(z.record(z.string(), Entry)),
});

const FIRST_KEYS = 'name version lockfileVersion resolved integrity requires packages dependencies'.split(
  ' ',
);

const isTable = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** npm's order of keys: plain values before objects, and among each a few names first and then the alphabet. */
function ordered(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(ordered);
  if (!isTable(value)) return value;
  const rank = ([key, inner]: [string, unknown]): number =>
    (isTable(inner) ? 100 : 0) + (FIRST_KEYS.includes(key) ? FIRST_KEYS.indexOf(key) : FIRST_KEYS.length);
  const entries = Object.entries(value).sort((a, b) => rank(a) - rank(b) || a[0].localeCompare(b[0], 'en'));
  return Object.fromEntries(entries.map(([key, inner]) => [key, ordered(inner)]));
}

/** Version 1 nests its packages, and calls their dependencies `requires`. */
function flattened(parent: string, dependencies: Record<string, unknown> = {}): [string, Entry][] {
  return Object.entries(dependencies).flatMap(([key, json]): [string, Entry][] => {
    const { requires, dependencies: nested, bundled, ...rest } = OldEntry.parse(json);
    const [, name, version = rest.version] = /^npm:(.+)@(.*)$/.exec(rest.version ?? '') ?? [];
    return [
      [
        slotIn(parent, key),
        Entry.parse({ ...rest, name, version, inBundle: bundled, dependencies: requires }),
      ],
      ...flattened(slotIn(parent, key), nested),
    ];
  });
}

/** Version 2 carries that form too, for npm 6. */
function nested(tree: Tree, parent: string, overrides: Overrides): object | undefined {
  const children = [...tree].filter(([place]) => isInstalled(place) && parentOf(tree, place) === parent);
  const entries = children.map(([place, own]) => {
    const home = own.link ? (own.resolved ?? '') : place;
    const entry = tree.get(home) ?? {};
    const { name, version, resolved, integrity, dev, optional, devOptional, peer, inBundle } = entry;
    const edges = edgesOf(entry).filter((edge) => !isPeer(edge));
    const hasEdges = edgesOf(entry).length > 0;
    const facts = own.link
      ? { version: `file:${home}` }
      : { version: name ? `npm:${name}@${version}` : version, resolved, integrity, bundled: inBundle };
    const requires = hasEdges
      ? Object.fromEntries(edges.map((edge) => [edge.name, overrides(edge, nameAt(place)).spec]))
      : undefined;
    const dependencies = home === parent ? undefined : nested(tree, home, overrides);
    return [nameAt(place), { ...facts, dev, optional, devOptional, peer, requires, dependencies }];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export async function readLockfile(fs: ShellFs, path: string): Promise<Lockfile | undefined> {
  const json = await readJson(fs, path);
  if (json === undefined) return undefined;
  const contents = Contents.safeParse(json).data;
  if (!contents) throw new Failure(`${baseName(path)} is not a lockfile. Delete it to make a new one.`);
  const tree = new Map(
    contents.packages ? Object.entries(contents.packages) : flattened('', OldEntry.parse(json).dependencies),
  );
  const escaping = [...tree].find(
    ([place, entry]) => (isInstalled(place) && leadsOutside(place)) || (!entry.link && place.startsWith('/')),
  );
  if (escaping) throw new Failure(`${baseName(path)} names a place outside the project: ${escaping[0]}`);
  return { version: contents.lockfileVersion ?? 1, tree };
}

/** Whether two trees hold the same packages for the same manifests. Versions of npm disagree on the rest. */
export function isSameTree(a: Tree, b: Tree): boolean {
  const essence = (place: string, entry: Entry = {}): string =>
    JSON.stringify([entry.version, entry.resolved, !isInstalled(place) && [entry.name, edgesOf(entry)]]);
  return (
    a.size === b.size &&
    [...a].every(([place, entry]) => essence(place, entry) === essence(place, b.get(place)))
  );
}

export async function writeLockfile(
  fs: ShellFs,
  path: string,
  { root, manifest }: Project,
  { version, tree }: Lockfile,
): Promise<void> {
  const isBlank = (entry: Entry): boolean => Object.values(entry).every((value) => value === undefined);
  const contents = {
    name: manifest.name ?? baseName(root),
    version: manifest.version,
    lockfileVersion: version === 2 ? 2 : 3,
    requires: true,
    packages: Object.fromEntries([...tree].filter(([place, entry]) => place !== '' || !isBlank(entry))),
    dependencies: version === 2 ? nested(tree, '', overridesOf(manifest.overrides, manifest)) : undefined,
  };
  await writeJson(fs, path, ordered(contents), `${root}/package.json`);
}
