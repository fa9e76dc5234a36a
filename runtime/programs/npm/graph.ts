import { isWithin } from '../../shell/paths.ts';
import { fulfils } from './releases.ts';
import { type Entry, isInstalled, lookUp, nameAt, type Tree } from './tree.ts';

export interface Edge {
  name: string;
  spec: string;
  kind: 'regular' | 'dev' | 'optional' | 'peer' | 'optional peer';
  /** Other ranges that an override further up may have given it. */
  alternatives?: string[];
}

/** An edge of the package named `from`, as the project's overrides leave it. */
export type Overrides = (edge: Edge, from: string) => Edge;

export const isPeer = (edge: Edge | undefined): boolean => edge?.kind.endsWith('peer') ?? false;

/** Where a name is listed twice, the later list wins. */
export function edgesOf(entry: Entry): Edge[] {
  const lists = {
    peer: entry.peerDependencies,
    regular: entry.dependencies,
    optional: entry.optionalDependencies,
    dev: entry.devDependencies,
  };
  const edges = new Map<string, Edge>();
  for (const kind of ['peer', 'regular', 'optional', 'dev'] as const) {
    for (const [name, spec] of Object.entries(lists[kind] ?? {})) {
      const isOptionalPeer = kind === 'peer' && entry.peerDependenciesMeta?.[name]?.optional;
      edges.set(name, { name, spec, kind: isOptionalPeer ? 'optional peer' : kind });
    }
  }
  return [...edges.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

/** The project and its linked folders: the places whose dependencies are installed whoever needs them. */
export const topsOf = (tree: Tree): string[] =>
  [...tree].flatMap(([place, entry]) => (!isInstalled(place) || entry.link ? place : []));

/** The places that can be reached from these, through the edges that `follows` allows. */
export function reachable(
  tree: Tree,
  starts: string[],
  follows: (edge: Edge, to: string, from: string) => boolean,
): Set<string> {
  const reached = new Set(starts);
  for (const place of reached) {
    const entry = tree.get(place) ?? {};
    if (entry.link) reached.add(entry.resolved ?? '');
    for (const edge of edgesOf(entry)) {
      const to = lookUp(tree, place, edge.name);
      if (to && follows(edge, to, place)) reached.add(to);
    }
  }
  return reached;
}

/** Drops what nothing needs, and marks what is needed only in development, optionally, or as a peer. */
export function withFlags(tree: Tree, starts: string[]): Tree {
  const needed = reachable(tree, starts, ({ kind }) => kind !== 'optional peer');
  const without = (kinds: RegExp): Set<string> =>
    reachable(tree, starts, ({ kind }, to) => needed.has(to) && !kinds.test(kind));
  const [production, required] = [without(/dev/), without(/optional/)];
  const [direct, essential] = [without(/peer/), without(/dev|optional/)];
  return new Map(
    [...needed].map((place): [string, Entry] => {
      const entry = tree.get(place) ?? {};
      if (entry.link) return [place, entry];
      const [dev, optional] = [!production.has(place), !required.has(place)];
      const flags = {
        dev: dev || undefined,
        optional: optional || undefined,
        devOptional: (!essential.has(place) && !dev && !optional) || undefined,
        peer: !direct.has(place) || undefined,
        extraneous: undefined,
      };
      return [place, { ...entry, ...flags }];
    }),
  );
}

/** A tree while it is being worked out, and what its packages ask of each other. */
export class Graph {
  readonly tree: Tree;
  readonly #overrides: Overrides;
  readonly #ignored: Edge['kind'][];
  readonly #edges = new WeakMap<Entry, Map<string, Edge>>();

  constructor(tree: Tree, overrides: Overrides, ignored: Edge['kind'][]) {
    this.tree = tree;
    this.#overrides = overrides;
    this.#ignored = ignored;
  }

  /** By name, with overrides applied. */
  edgesOf(name: string, entry: Entry): Map<string, Edge> {
    let edges = this.#edges.get(entry);
    if (edges) return edges;
    const kept = edgesOf(entry).filter(({ kind }) => !this.#ignored.includes(kind));
    edges = new Map(kept.map((edge) => [edge.name, this.#overrides(edge, name)]));
    this.#edges.set(entry, edges);
    return edges;
  }

  edgesAt(place: string): Map<string, Edge> {
    return this.edgesOf(nameAt(place), this.tree.get(place) ?? {});
  }

  satisfies(entry: Entry | undefined, { name, spec, alternatives = [] }: Edge): boolean {
    if (!entry) return false;
    const wantsFolder = /^(file|link|workspace):/.test(spec);
    if (!entry.link) return !wantsFolder && [spec, ...alternatives].some((one) => fulfils(entry, name, one));
    const { version } = this.tree.get(entry.resolved ?? '') ?? {};
    return wantsFolder || version === undefined || fulfils({ version }, name, spec);
  }

  /** What `require(name)` finds from this place. */
  seenFrom(place: string, name: string): Entry | undefined {
    const found = lookUp(this.tree, place, name);
    return found === undefined ? undefined : this.tree.get(found);
  }

  /** The places whose `require` finds the package at this one, with their edges. */
  dependentsOf(place: string): [from: string, edge: Edge][] {
    const name = nameAt(place);
    const dependents: [string, Edge][] = [];
    for (const from of this.tree.keys()) {
      const edge = this.edgesAt(from).get(name);
      if (edge && lookUp(this.tree, from, name) === place) dependents.push([from, edge]);
    }
    return dependents;
  }

  /** Whether all that depends on this place would be content with another package there. */
  mayReplace(place: string, entry: Entry): boolean {
    return this.dependentsOf(place).every(
      ([from, edge]) => isWithin(place, from) || this.satisfies(entry, edge),
    );
  }

  remove(place: string): void {
    for (const inner of this.tree.keys()) if (isWithin(place, inner)) this.tree.delete(inner);
  }

  /** A package that nothing uses any longer must not keep another from the place that it holds. */
  removeUnused(replaced?: string): void {
    // The new version at `replaced` does not use what fitted only the old one.
    const isUse = ({ name }: Edge, to: string, from: string): boolean => {
      const edge = from === replaced ? this.edgesAt(from).get(name) : undefined;
      return !edge || this.satisfies(this.tree.get(to), edge);
    };
    const used = reachable(this.tree, topsOf(this.tree), isUse);
    for (const place of this.tree.keys()) if (!used.has(place)) this.tree.delete(place);
  }
}
