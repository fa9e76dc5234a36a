import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf, throwIfKilled } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import { baseName, relativePath, resolvePath } from '../../shell/paths.ts';
import { type Edge, Graph, isPeer, type Overrides, withFlags } from './graph.ts';
import { overridesOf } from './overrides.ts';
import { Placement } from './placement.ts';
import { type Project, readManifest } from './project.ts';
import { checkName, type Entry, entryOf, isInstalled, lookUp, nameAt, slotIn, type Tree } from './tree.ts';

const MAX_NESTING = 20;
const MAX_VISITS = 20;

/** Where versions come from: a registry, or a lockfile. */
export interface Source {
  entryFor(name: string, spec: string): Promise<Entry>;
}

export interface Resolution {
  project: Project;
  source: Source;
  /** Its workspaces. */
  members?: Project[];
  /** What to keep where it still fits: the lockfile, or else what is installed. */
  known?: Tree;
  overrides?: Overrides;
  /** Kinds of dependency that are not installed. */
  ignored?: Edge['kind'][];
  /** Whether this dependency is to get the newest version that fits, whatever it has now. */
  isRequested?(from: string, name: string): boolean;
}

const depthOf = (place: string): number => place.split('node_modules/').length;

export const slotOfMember = ({ root, manifest }: Project): string =>
  slotIn('', checkName(manifest.name ?? baseName(root)));

/** Works out which version of each package is needed, and where it goes. */
export function resolveTree(call: Call, resolution: Resolution): Promise<Tree> {
  return new Resolver(call, resolution).resolve();
}

class Resolver {
  readonly #call: Call;
  readonly #given: Resolution;
  readonly #graph: Graph;
  readonly #placement: Placement;
  readonly #queue = new Set<string>();
  readonly #visits = new Map<string, number>();
  readonly #prefetched = new Set<string>();
  /** By place: why one of its dependencies could not be had. */
  readonly #failures = new Map<string, string>();

  constructor(call: Call, given: Resolution) {
    const { project, known = [], overrides = overridesOf({}, project.manifest), ignored = [] } = given;
    this.#call = call;
    this.#given = given;
    // Links are made anew, from what the manifests say today.
    const packages = [...known].filter(([place, entry]) => isInstalled(place) && !entry.link);
    this.#graph = new Graph(new Map(packages), overrides, ignored);
    this.#placement = new Placement(this.#graph, (place) => this.#queue.add(place));
  }

  async resolve(): Promise<Tree> {
    const { project, members = [] } = this.#given;
    const { tree } = this.#graph;
    tree.set('', { name: project.manifest.name, ...entryOf(project.manifest) });
    const links = members.map((member) => this.#link(slotOfMember(member), member));
    for (const place of tree.keys()) if (!isInstalled(place)) await this.#linkFolders(place);

    // As in npm, the project's own dependencies have the first choice of places.
    await this.#drain(['']);
    await this.#drain([...tree.keys()].filter((place) => place !== '' && !isInstalled(place)));

    const resolved = withFlags(tree, ['', ...links]);
    for (const [place, reason] of this.#failures)
      if (resolved.has(place) && !resolved.get(place)?.optional)
        throw new Failure(place ? `${reason} (needed by ${place})` : reason);
    await this.#reportClashes(resolved);
    return resolved;
  }

  #link(place: string, { root, manifest }: Project): string {
    const resolved = relativePath(this.#given.project.root, root);
    const folderName = /(@[^/]+\/)?[^/]*$/.exec(root)?.[0];
    this.#graph.tree.set(place, { resolved, link: true });
    if (!this.#graph.tree.has(resolved))
      this.#graph.tree.set(resolved, {
        name: manifest.name === folderName ? undefined : manifest.name,
        ...entryOf(manifest),
      });
    return place;
  }

  async #linkFolders(from: string): Promise<void> {
    const { project, known } = this.#given;
    for (const { name, spec } of this.#graph.edgesAt(from).values()) {
      const path = /^(?:file|link):(.*)/s.exec(spec)?.[1];
      if (path === undefined) continue;
      const root = resolvePath(resolvePath(project.root, from), path);
      const manifest = await readManifest(this.#call.fs, root);
      if (!manifest) throw new Failure(`${name}@${spec}: there is no package.json in ${root}`);
      const atTop = this.#graph.tree.get(slotIn('', checkName(name)));
      const isTaken = atTop && atTop.resolved !== relativePath(project.root, root);
      this.#link(slotIn(isTaken || known?.has(slotIn(from, name)) ? from : '', name), { root, manifest });
    }
  }

  async #drain(starts: string[]): Promise<void> {
    for (const place of starts) this.#queue.add(place);
    while (this.#queue.size > 0) {
      const next = [...this.#queue].reduce((a, b) =>
        (depthOf(a) - depthOf(b) || a.localeCompare(b, 'en')) <= 0 ? a : b,
      );
      this.#queue.delete(next);
      if (this.#graph.tree.has(next)) await this.#visit(next);
    }
  }

  async #visit(from: string): Promise<void> {
    const graph = this.#graph;
    const visits = this.#visits.get(from) ?? 0;
    if (visits > MAX_VISITS || depthOf(from) > MAX_NESTING)
      throw new Failure(`${nameAt(from)} depends on itself in a circle of clashing versions`);
    this.#visits.set(from, visits + 1);
    this.#failures.delete(from);
    await this.#call.yieldToEventLoop();

    const isExplicit = (edge: Edge): boolean =>
      visits === 0 && !!this.#given.isRequested?.(from, edge.name) && !graph.seenFrom(from, edge.name)?.link;
    const isOpen = (edge: Edge): boolean => this.#isUnmet(from, edge) || isExplicit(edge);
    const edges = [...graph.edgesAt(from).values()];
    for (const edge of edges.filter(isOpen)) this.#prefetch(edge);
    for (const edge of edges) {
      if (!graph.tree.has(from) || !isOpen(edge)) continue;
      try {
        const entry = await this.#given.source.entryFor(checkName(edge.name), edge.spec);
        const peers = await this.#peersOf(from, edge.name, entry, new Map([[edge.name, entry]]));
        this.#placement.place({ from, edge, entry, peers, explicit: isExplicit(edge) });
      } catch (error) {
        throwIfKilled(this.#call.signal);
        if (!edge.kind.startsWith('optional') && !this.#failures.has(from))
          this.#failures.set(from, reasonOf(error));
      }
    }
    for (const { name } of edges) {
      const to = lookUp(graph.tree, from, name);
      if (to && !this.#visits.has(to)) this.#queue.add(to);
    }
  }

  #isUnmet(from: string, edge: Edge): boolean {
    const bundled = isInstalled(from) && this.#graph.tree.get(from)?.bundleDependencies;
    if (bundled === true || (Array.isArray(bundled) && bundled.includes(edge.name))) return false;
    const present = this.#graph.seenFrom(from, edge.name);
    return present ? !this.#graph.satisfies(present, edge) : edge.kind !== 'optional peer';
  }

  /** Chooses versions for a package's peers, such as the place that asks for it would also accept. */
  async #peersOf(
    from: string,
    name: string,
    entry: Entry,
    peers: Map<string, Entry>,
  ): Promise<Map<string, Entry>> {
    const graph = this.#graph;
    const pick = (edge: Edge): Promise<Entry | undefined> =>
      orMissing(this.#given.source.entryFor(edge.name, edge.spec));
    for (const edge of graph.edgesOf(name, entry).values()) {
      if (!isPeer(edge) || peers.has(edge.name)) continue;
      const [own, present] = [graph.edgesAt(from).get(edge.name), graph.seenFrom(from, edge.name)];
      if (edge.kind === 'optional peer' && !own && !present) continue;
      const fitsBoth = (peer?: Entry): boolean =>
        graph.satisfies(peer, edge) && (!own || graph.satisfies(peer, own));
      let peer = fitsBoth(present) ? present : await pick(own ?? edge);
      if (own && !fitsBoth(peer)) {
        const second = await pick(edge);
        if (fitsBoth(second)) peer = second;
      }
      if (peer) await this.#peersOf(from, edge.name, peer, peers.set(checkName(edge.name), peer));
    }
    return peers;
  }

  /** Asks ahead for what will probably be needed, so that the requests overlap. */
  #prefetch({ name, spec }: Edge): void {
    if (this.#prefetched.has(`${name}@${spec}`)) return;
    this.#prefetched.add(`${name}@${spec}`);
    void orMissing(this.#given.source.entryFor(name, spec)).then((entry) => {
      for (const edge of this.#graph.edgesOf(name, entry ?? {}).values())
        if (!entry?.bundleDependencies && this.#isUnmet('', edge)) this.#prefetch(edge);
    });
  }

  async #reportClashes(tree: Tree): Promise<void> {
    for (const place of tree.keys()) {
      for (const edge of this.#graph.edgesAt(place).values()) {
        const present = tree.get(lookUp(tree, place, edge.name) ?? '\0');
        if (!isPeer(edge) || !present || this.#graph.satisfies(present, edge)) continue;
        const clash = `${place} wants the peer ${edge.name}@${edge.spec}, but ${present.version} is installed`;
        await this.#call.complain(`warn ${clash}`, 0);
      }
    }
  }
}
