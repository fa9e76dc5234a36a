import type { Call } from '../../shell/call.ts';
import { leadsOutside } from '../../shell/tar.ts';
import { plural } from '../../shell/text.ts';
import type { Config } from './config.ts';
import { reachable, topsOf } from './graph.ts';
import { isForPlatform, suitsTarget } from './platform.ts';
import type { Releases } from './releases.ts';
import { prefetchSubstitutes } from './substitutes/install.ts';
import { namesPlatform, substituteFor } from './substitutes/table.ts';
import { type Entry, isInstalled, nameAt, readInstalled, type Tree } from './tree.ts';
import { type Changes, changesBetween, unpackTree } from './unpack.ts';

export interface Installation {
  root: string;
  releases: Releases;
  config: Config;
  /** The kinds of dependency to leave out, such as 'dev'. */
  omitted?: string[];
  /** Replace packages of the right version too, as `npm ci` does. */
  afresh?: boolean;
}

/** The part of the tree that belongs in node_modules. Native code that the user's machine has stays, or is updated. */
function wantedOf(tree: Tree, installed: Tree, { config, omitted = [] }: Installation): Tree {
  const names = new Set([...installed.keys()].map(nameAt));
  function isWanted(place: string, entry: Entry = {}): boolean {
    if (omitted.some((kind) => entry[kind] === true)) return false;
    return !isForPlatform(entry) || suitsTarget(entry, config) || names.has(nameAt(place));
  }
  const places = reachable(tree, topsOf(tree), (_, to) => isWanted(to, tree.get(to)));
  return new Map([...tree].filter(([place]) => places.has(place)));
}

export async function unpackWithSubstitutes(
  call: Call,
  tree: Tree,
  changes: Changes,
  { root, releases }: Installation,
): Promise<void> {
  // A command that downloads has its approval, so it spares a later one the question.
  const downloads = changes.added.some((place) => !tree.get(place)?.link);
  const packages = downloads
    ? [...tree].map(([place, entry]) => ({ ...entry, name: entry.name ?? nameAt(place) }))
    : [];
  const substitutes = prefetchSubstitutes(call, packages);
  await unpackTree(call, root, tree, changes, releases).finally(() => substitutes);
}

/** Makes node_modules match the tree. */
export async function applyTree(call: Call, tree: Tree, installation: Installation): Promise<Changes> {
  const folders = [...tree.keys()].filter((place) => !isInstalled(place) && !leadsOutside(place));
  const installed = await readInstalled(call.fs, installation.root, folders);
  const wanted = wantedOf(tree, installed, installation);
  const changes = changesBetween(installed, wanted, installation.afresh);
  await unpackWithSubstitutes(call, wanted, changes, installation);
  return changes;
}

export async function reportChanges(call: Call, tree: Tree, { added, removed }: Changes): Promise<void> {
  const counts = Object.entries({ added, removed }).flatMap(([verb, places]) =>
    places.length > 0 ? `${verb} ${plural(places.length, 'package')}` : [],
  );
  await call.print(`\n${counts.join(', and ') || 'up to date'}\n`);
  const packages = added
    .map((place) => ({ ...tree.get(place), name: tree.get(place)?.name ?? nameAt(place) }))
    .filter((entry) => !isForPlatform(entry));
  const warnings = {
    'install scripts never run in this sandbox; these have one': packages.filter(
      (entry) => entry.hasInstallScript,
    ),
    'these have native parts, which cannot run in this sandbox': packages.filter(
      (entry) =>
        !substituteFor(entry) &&
        Object.keys(entry.optionalDependencies ?? {}).filter(namesPlatform).length > 1,
    ),
  };
  for (const [warning, entries] of Object.entries(warnings))
    if (entries.length > 0)
      await call.complain(`warn ${warning}: ${entries.map(({ name }) => name).join(', ')}`, 0);
}
