import compare from 'semver/functions/compare.js';
import { isWithin } from '../../shell/paths.ts';
import { type Edge, type Graph, isPeer } from './graph.ts';
import { type Entry, isInstalled, lookUp, nameAt, parentOf, slotIn } from './tree.ts';

/** A package to be placed, with the versions chosen for its peers and theirs. */
export interface Request {
  from: string;
  edge: Edge;
  entry: Entry;
  peers: Map<string, Entry>;
  /** Named on the command line, so that an older version which would do is replaced all the same. */
  explicit?: boolean;
}

type Verdict = 'free' | 'keep' | 'replace' | 'conflict';

const order = (a: Entry, b: Entry): number =>
  a.version && b.version ? compare(a.version, b.version, { loose: true }) : NaN;

/** Puts packages where npm would: as high as they can go without breaking another, and beside their peers. */
export class Placement {
  readonly #graph: Graph;
  readonly #onChange: (place: string) => void;

  /** `onChange` hears of each place whose dependencies have to be looked at again. */
  constructor(graph: Graph, onChange: (place: string) => void) {
    this.#graph = graph;
    this.#onChange = onChange;
  }

  place(request: Request): void {
    const graph = this.#graph;
    const { from, edge, entry, peers } = request;
    const start = this.#deepest(from, edge.name);
    let best: [string, Verdict] | undefined;
    for (
      let target: string | undefined = start;
      target !== undefined;
      target = parentOf(graph.tree, target)
    ) {
      if (this.#wantsPeer(target, edge.name)) continue;
      const verdict = this.#judge(request, target, [edge.name]);
      if (verdict === 'conflict') break;
      best = [target, verdict];
    }
    // If only its peers clash, it is installed all the same, and the clash is reported.
    const [target, verdict] = best ?? [start, this.#judge({ ...request, peers: new Map() }, start, [])];
    if (verdict === 'keep' || verdict === 'conflict') return;

    const place = slotIn(target, edge.name);
    graph.tree.set(place, entry);
    if (verdict === 'replace') this.#clearAfterReplacing(place);
    this.#removeDuplicates(target, edge.name);
    this.#onChange(place);
    for (const [other, theirs] of graph.dependentsOf(place))
      if (!graph.satisfies(entry, theirs)) this.#onChange(other);

    for (const wanted of graph.edgesAt(place).values()) {
      const [peer, present] = [peers.get(wanted.name), graph.seenFrom(place, wanted.name)];
      const isMet = present ? graph.satisfies(present, wanted) : wanted.kind === 'optional peer';
      if (peer && isPeer(wanted) && !isMet && graph.satisfies(peer, wanted))
        this.place({ from: start, edge: wanted, entry: peer, peers });
    }
  }

  /** A peer lies beside the package that wants it, never inside. */
  #wantsPeer(place: string, name: string): boolean {
    return isInstalled(place) && isPeer(this.#graph.edgesAt(place).get(name));
  }

  #deepest(place: string, name: string): string {
    return this.#wantsPeer(place, name)
      ? this.#deepest(parentOf(this.#graph.tree, place) ?? '', name)
      : place;
  }

  /** `chain` names the packages whose peers are being judged, since peers may want each other. */
  #judge(request: Request, target: string, chain: string[]): Verdict {
    const graph = this.#graph;
    const { from, edge, entry, explicit } = request;
    const slot = slotIn(target, edge.name);
    const current = graph.tree.get(slot);
    const withPeers = (verdict: Verdict): Verdict =>
      this.#peersFit(request, target, chain) ? verdict : 'conflict';
    if (!current) return this.#wouldShadow(request, target) ? 'conflict' : withPeers('free');

    const isNewer = order(entry, current) > 0;
    const isSame = order(entry, current) === 0 && entry.name === current.name;
    const mayReplace = (): boolean => graph.mayReplace(slot, entry) && withPeers('replace') === 'replace';
    if (isSame) return 'keep';
    if (isNewer && mayReplace()) return 'replace';
    if (graph.satisfies(current, edge) && !explicit) return 'keep';
    if (isPeer(edge) && mayReplace()) return 'replace';
    if (target !== this.#deepest(from, edge.name)) return 'conflict';
    if (!isPeer(edge)) return withPeers('replace');
    // A peer can go no deeper, so it takes the place if those who use what is there can have a copy of their own.
    const othersCanNest = graph
      .dependentsOf(slot)
      .every(([other, theirs]) => graph.satisfies(entry, theirs) || (other !== target && !isPeer(theirs)));
    return othersCanNest ? withPeers('replace') : 'conflict';
  }

  /** Whether it would hide, from something at or below the target, a version which that needs. */
  #wouldShadow({ from, edge, entry }: Request, target: string): boolean {
    const graph = this.#graph;
    const own = graph.edgesAt(target).get(edge.name);
    if (own && own !== edge && !graph.satisfies(entry, own)) return true;
    const hidden = target === from ? undefined : lookUp(graph.tree, target, edge.name);
    return (hidden === undefined ? [] : graph.dependentsOf(hidden)).some(
      ([other, theirs]) =>
        isWithin(target, other) &&
        graph.satisfies(graph.tree.get(hidden ?? ''), theirs) &&
        !graph.satisfies(entry, theirs),
    );
  }

  #peersFit({ from, edge, entry, peers }: Request, target: string, chain: string[]): boolean {
    return [...this.#graph.edgesOf(edge.name, entry).values()].every((wanted) => {
      const peer = peers.get(wanted.name);
      if (!peer || !isPeer(wanted) || chain.includes(wanted.name)) return true;
      // One look at each peer is enough, and a large family of peers has very many paths.
      chain.push(wanted.name);
      const request = { from, edge: wanted, entry: peer, peers };
      return this.#judge(request, this.#deepest(target, wanted.name), chain) !== 'conflict';
    });
  }

  /** Takes away what only the replaced version could use. */
  #clearAfterReplacing(place: string): void {
    const graph = this.#graph;
    for (const [inner, { inBundle }] of graph.tree)
      if (inBundle && inner !== place && isWithin(place, inner)) graph.tree.delete(inner);
    graph.removeUnused(place);
  }

  /** Takes away the copies below the target for which one further up will now do. */
  #removeDuplicates(target: string, name: string): void {
    const graph = this.#graph;
    for (const [place, entry] of graph.tree) {
      if (!place.endsWith(name) || nameAt(place) !== name || !isWithin(target, place)) continue;
      const above = parentOf(graph.tree, parentOf(graph.tree, place) ?? '');
      const other = above === undefined || entry.inBundle ? undefined : graph.seenFrom(above, name);
      if (!other || !(order(other, entry) >= 0) || !graph.mayReplace(place, other)) continue;
      graph.remove(place);
      graph.removeUnused();
    }
  }
}
