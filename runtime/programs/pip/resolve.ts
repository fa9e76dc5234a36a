import type { Catalog } from './catalog.ts';
import { Refusal, type Distribution } from './distribution.ts';
import { allows, requirementsIn, type Requirement } from './requirement.ts';

/** Each try downloads a package, so a search that leads nowhere is given up. */
const MAX_RETRIES = 60;

export interface Problem {
  roots: Requirement[];
  /** They limit the versions of whatever is installed, and install nothing. */
  constraints: Requirement[];
  /** Projects and wheels that were named by their path. No other version of them will do. */
  given: Distribution[];
  /** The installed version, if it may stay. */
  installed(name: string): Distribution | undefined;
  withDependencies: boolean;
  /** Absent under `--no-index`. */
  catalog?: Catalog;
}

interface Need extends Requirement {
  by?: Distribution;
  root: Requirement;
}

type Chosen = Map<string, Distribution>;

/** Why a choice led nowhere, and the packages of which another version might help. */
interface DeadEnd {
  error: Unsatisfiable;
  culprits: Set<string>;
}

export class Unsatisfiable extends Refusal {
  /** The requirement of the user's that led here. */
  readonly root: Requirement | undefined;

  constructor(needs: Need[], reason: string) {
    const wanted = needs.map(({ text, by }) => (by ? `${text} (for ${by.title} ${by.version})` : text));
    super(`${[...new Set(wanted)].join(' and ')} cannot be installed: ${reason}.`);
    // One that takes any version is the last to blame.
    this.root = (needs.findLast(({ range }) => range) ?? needs.at(-1))?.root;
  }
}

/** All that the roots ask for, through the packages that are chosen so far. */
function needsOf({ roots, withDependencies }: Problem, chosen: Chosen): Need[] {
  const needs: Need[] = roots.map((root) => ({ ...root, root }));
  const followed = new Set<string>();
  for (const { name, extras, root } of withDependencies ? needs : []) {
    const [by, key] = [chosen.get(name), `${name}[${extras.join()}]`];
    if (!by || followed.has(key)) continue;
    followed.add(key);
    needs.push(...requirementsIn(by.requires, extras).map((each) => ({ ...each, by, root })));
  }
  return needs.filter(({ name }) => name !== 'pip');
}

function deadEnd(needs: Need[], reason: string, ...others: string[]): DeadEnd {
  const culprits = new Set([...needs.flatMap(({ by }) => by?.name ?? []), ...others]);
  return { error: new Unsatisfiable(needs, reason), culprits };
}

/**
 * One version of each package that is needed. Like pip, it takes the newest that fits, and on a conflict goes back to
 * the last choice that had a part in it.
 */
export async function resolve(problem: Problem): Promise<Distribution[]> {
  const { catalog, constraints } = problem;
  let retries = 0;
  const limitsOn = (name: string, needs: Requirement[]): Requirement[] =>
    [...needs, ...constraints].filter((each) => each.name === name);
  function installedFor(name: string, limits: Requirement[]): Distribution | undefined {
    const installed = problem.installed(name);
    return installed && limits.every(({ range }) => allows(range, installed.version)) ? installed : undefined;
  }

  /** The search takes one package at a time. This has the downloads under way by then. */
  async function fetchAhead(name: string, limits: Requirement[]): Promise<void> {
    const [best] = installedFor(name, limits) ? [] : ((await catalog?.candidates(name, limits)) ?? []);
    if (best && best.format !== 'source') await catalog?.load(name, best);
  }

  async function* versionsOf(name: string, limits: Requirement[]): AsyncGenerator<Distribution> {
    const installed = installedFor(name, limits);
    if (installed) yield installed;
    for (const release of (await catalog?.candidates(name, limits)) ?? []) {
      if (catalog && release.version !== installed?.version) yield await catalog.load(name, release);
    }
  }

  async function search(chosen: Chosen): Promise<Chosen | DeadEnd> {
    const needs = needsOf(problem, chosen);
    const on = (name: string): Need[] => needs.filter((need) => need.name === name);
    for (const { name, range } of needs) {
      const version = chosen.get(name)?.version;
      if (version && !allows(range, version))
        return deadEnd(
          on(name),
          on(name).length > 1 ? 'these requirements conflict' : `it is at ${version}`,
          name,
        );
    }
    const open = [...new Set(needs.map(({ name }) => name))].filter((name) => !chosen.has(name));
    for (const name of open) fetchAhead(name, limitsOn(name, needs)).catch(() => {});
    const [name] = open;
    return name === undefined ? chosen : choose(name, on(name), chosen);
  }

  async function choose(name: string, needs: Need[], chosen: Chosen): Promise<Chosen | DeadEnd> {
    const limits = limitsOn(name, needs);
    const { culprits } = deadEnd(needs, '');
    let first: DeadEnd | undefined;
    let refusal: string | undefined;
    try {
      for await (const version of versionsOf(name, limits)) {
        const result = await search(new Map(chosen).set(name, version));
        if (result instanceof Map || !result.culprits.has(name)) return result;
        first ??= result;
        if (++retries > MAX_RETRIES) throw first.error;
        for (const culprit of result.culprits) if (culprit !== name) culprits.add(culprit);
      }
    } catch (error) {
      if (error instanceof Unsatisfiable || !(error instanceof Refusal)) throw error;
      refusal = error.message;
    }
    if (first) return { error: first.error, culprits };
    if (!catalog) return deadEnd(needs, 'it is not installed, and --no-index forbids downloads');

    const { reason, isNative } = await catalog.absence(name, limits);
    const end = deadEnd(needs, refusal ?? reason);
    // Going back through years of releases, to one from before it needed native code, would help nobody.
    if (isNative && !(await catalog.hasWasmWheels(name))) throw end.error;
    return end;
  }

  const result = await search(new Map(problem.given.map((each) => [each.name, each])));
  if (result instanceof Map) return [...result.values()];
  throw result.error;
}
