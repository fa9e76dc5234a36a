import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import { isWithin, relativePath, resolvePath } from '../../shell/paths.ts';
import { type Project, readManifest } from './project.ts';
import { fulfils, type Releases, targetOf } from './releases.ts';

import { checkName, type Entry, entryOf, isInstalled, lookUp, slotIn, type Tree } from './tree.ts';

const MAX_NESTING = 20;

export interface Edge {
  name: string;
  spec: string;
  kind: 'regular' | 'dev' | 'optional' | 'peer' | 'optional peer';
}

/** Where a name is listed twice, the later list wins. */
export function edgesOf(entry: Entry): Edge[] {
  const lists = {
    peer: entry.peerDependencies,
    dev: entry.devDependencies,
    regular: entry.dependencies,
    optional: entry.optionalDependencies,
  };
  const edges = new Map<string, Edge>();
  for (const kind of ['peer', 'dev', 'regular', 'optional'] as const) {
    for (const [name, spec] of Object.entries(lists[kind] ?? {})) {
      edges.set(name, {
        name,
        spec,
        kind: kind === 'peer' && entry.peerDependenciesMeta?.[name]?.optional ? 'optional peer' : kind,
      });
    }
  }
  return [...edges.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

export interface Resolution {
  project: Project;
  /** Its workspaces. */
  members: Project[];
  /** What to keep where it still fits: the lockfile, or else what is installed. */
  known: Tree;
  /** Undefined for `npm ci`, which may only use what is locked. */
  releases: Releases | undefined;
  installsPeers: boolean;
  skipsOptional?: boolean;
}

/** The places that can be reached without an edge of these kinds. */
function reachable(tree: Tree, starts: string[], without: Edge['kind'][]): Set<string> {
  const reached = new Set(starts);
  for (const place of reached) {
    const entry = tree.get(place) ?? {};
    if (entry.link) reached.add(entry.resolved ?? '');
    for (const { name, kind } of edgesOf(entry)) {
      const found =
        kind === 'optional peer' || without.includes(kind) ? undefined : lookUp(tree, place, name);
      if (found) reached.add(found);
    }
  }
  return reached;
}

/** Drops what nothing needs, and marks what is needed only in development, optionally, or as a peer. */
function prune(tree: Tree, starts: string[]): Tree {
  const without = (...kinds: Edge['kind'][]): Set<string> => reachable(tree, starts, kinds);
  const [needed, production, required, direct, essential] = [
    without(),
    without('dev'),
    without('optional'),
    without('peer'),
    without('dev', 'optional'),
  ];
  const marked = [...needed].map((place): [string, Entry] => {
    const {
      name,
      version,
      resolved,
      integrity,
      dev: _dev,
      optional: _optional,
      devOptional: _both,
      peer: _peer,
      ...rest
    } = tree.get(place) ?? {};
    const [dev, optional] = [!production.has(place), !required.has(place)];
    const flags = {
      dev,
      devOptional: !essential.has(place) && !dev && !optional,
      optional,
      peer: !direct.has(place),
    };
    const details = Object.entries({
      ...rest,
      ...Object.fromEntries(Object.entries(flags).filter(([, on]) => on)),
    });
    // npm's order: plain values and lists by name, then the objects by name, with dependencies first.
    const rank = ([key, value]: [string, unknown]): string =>
      typeof value !== 'object' || Array.isArray(value)
        ? `a${key}`
        : key === 'dependencies'
          ? 'b'
          : `c${key}`;
    return [
      place,
      {
        name,
        version,
        resolved,
        integrity,
        ...Object.fromEntries(details.sort((a, b) => rank(a).localeCompare(rank(b), 'en'))),
      },
    ];
  });
  return new Map(marked);
}

/** Works out where each package goes: at the top of node_modules where it can, and inside its dependent where it must. */
export async function resolveTree(
  call: Call,
  { project, members, known, releases, installsPeers, skipsOptional }: Resolution,
): Promise<Tree> {
  const { root, manifest } = project;
  const tree = new Map(known).set('', { name: manifest.name, ...entryOf(manifest) });
  const overrides = new Map(Object.entries(manifest.overrides ?? {}));
  const queue = new Set(['']);

  function link(place: string, target: Project): void {
    const resolved = relativePath(root, target.root);
    tree
      .set(place, { resolved, link: true })
      .set(resolved, { name: target.manifest.name, ...entryOf(target.manifest) });
    queue.add(resolved);
  }

  /** The edge as it still has to be met, or undefined if the tree meets it. */
  function unmet(from: string, edge: Edge): Edge | undefined {
    const override: unknown = overrides.get(edge.name);
    const spec = typeof override === 'string' && !override.startsWith('$') ? override : edge.spec;
    const found = tree.get(lookUp(tree, from, edge.name) ?? '\0');
    const bundled = tree.get(from)?.bundleDependencies;
    if (edge.kind === 'optional peer' || (edge.kind === 'peer' && !installsPeers)) return undefined;
    if (edge.kind === 'optional' && skipsOptional) return undefined;
    if (isInstalled(from) && (bundled === true || (Array.isArray(bundled) && bundled.includes(edge.name))))
      return undefined;
    if (
      found &&
      !spec.startsWith('file:') &&
      (found.link ? queue.has(found.resolved ?? '') : fulfils(found, edge.name, spec))
    )
      return undefined;
    return { ...edge, spec };
  }

  async function meet(from: string, { name, spec, kind }: Edge): Promise<void> {
    const found = lookUp(tree, from, checkName(name));
    if (spec.startsWith('file:') && !isInstalled(from)) {
      const folder = resolvePath(resolvePath(root, from), spec.slice('file:'.length));
      const target = await readManifest(call.fs, folder);
      if (!target) throw new Failure(`${name}@${spec}: there is no package.json in ${folder}`);
      return link(slotIn(from, name), { root: folder, manifest: target });
    }
    if (kind === 'peer' && found && from !== '')
      return call.complain(
        `warn ${from} wants the peer ${name}@${spec}, but ${tree.get(found)?.version} is installed`,
        0,
      );
    if (!releases)
      throw new Failure(
        `package-lock.json does not match package.json: it lacks ${name}@${spec}. Run npm install.`,
      );
    const place = slotIn(found ? from : '', name);
    if (place.split('node_modules/').length > MAX_NESTING)
      throw new Failure(`${name} depends on itself in a circle of clashing versions`);
    const entry = await releases.entryFor(name, spec);
    for (const inner of tree.keys()) if (isWithin(place, inner)) tree.delete(inner);
    tree.set(place, entry);
  }

  const memberPlaces = members.map((member) =>
    slotIn('', checkName(member.manifest.name ?? relativePath(root, member.root))),
  );
  members.forEach((member, index) => link(memberPlaces[index] ?? '', member));
  const prefetch = (place: string): void => {
    for (const edge of edgesOf(tree.get(place) ?? {})) {
      if (releases && unmet(place, edge) && !/^(?!npm:).*[:/]/.test(edge.spec))
        void orMissing(releases.metadata(targetOf(edge.name, edge.spec).name));
    }
  };
  prefetch('');
  for (const from of queue) {
    for (const edge of edgesOf(tree.get(from) ?? {})) {
      const needed = unmet(from, edge);
      try {
        if (needed) await meet(from, needed);
      } catch (error) {
        const reason = reasonOf(error);
        if (edge.kind !== 'optional') throw new Failure(from ? `${reason} (needed by ${from})` : reason);
      }
      const place = edge.kind === 'optional peer' ? undefined : lookUp(tree, from, edge.name);
      if (!place || queue.has(place)) continue;
      queue.add(place);
      prefetch(place);
    }
  }
  return prune(tree, ['', ...memberPlaces]);
}
