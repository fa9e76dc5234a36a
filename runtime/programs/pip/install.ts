import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { Catalog, type Preferences } from './catalog.ts';
import type { Distribution } from './distribution.ts';
import { installAll, isInstalledExactly, readInstalled, type Installed } from './environment.ts';
import { readLeftOut, rememberLeftOut } from './left-out.ts';
import { brokenRequirements } from './queries.ts';
import { extrasIn, type Requirement } from './requirement.ts';
import { resolve, Unsatisfiable, type Problem } from './resolve.ts';
import type { Wanted } from './wanted.ts';

export interface Choices extends Preferences {
  /** What is named gets its newest version. */
  upgrade?: boolean;
  reinstall?: boolean;
  noDependencies?: boolean;
  noIndex?: boolean;
  dryRun?: boolean;
}

export interface Report {
  added: Distribution[];
  /** Those that were needed, and there already. */
  kept: Distribution[];
  warnings: string[];
}

interface Solution {
  chosen: Distribution[];
  /** The optional requirements that stood in the way, each with the reason. */
  dropped: Map<Requirement, string>;
}

async function resolveWhatCan(problem: Problem, optional: Set<Requirement>): Promise<Solution> {
  try {
    return { chosen: await resolve(problem), dropped: new Map() };
  } catch (error) {
    if (!(error instanceof Unsatisfiable) || !error.root || !optional.has(error.root)) throw error;
    const roots = problem.roots.filter((root) => root !== error.root);
    const { chosen, dropped } = await resolveWhatCan({ ...problem, roots }, optional);
    return { chosen, dropped: new Map([[error.root, error.message], ...dropped]) };
  }
}

/** The index is not asked if all that is missing has been left out before. */
async function solve(
  call: Call,
  problem: Problem,
  { optional }: Wanted,
  warnings: string[],
): Promise<Distribution[]> {
  const leftOut = await readLeftOut(call.fs);
  const hopeless = new Set([...optional].filter(({ text }) => leftOut.includes(text)));
  if (hopeless.size > 0) {
    try {
      const { chosen, dropped } = await resolveWhatCan({ ...problem, catalog: undefined }, hopeless);
      const names = [...new Set([...dropped.keys()].map(({ name }) => name))].join(', ');
      if (names)
        warnings.push(`Going on without ${names}, as before. \`pip install\` tries a package again.`);
      return chosen;
    } catch (error) {
      if (!(error instanceof Unsatisfiable)) throw error;
    }
  }
  const { chosen, dropped } = await resolveWhatCan(problem, optional);
  for (const [{ name }, reason] of dropped) warnings.push(`${reason} Going on without ${name}.`);
  await rememberLeftOut(
    call.fs,
    [...dropped.keys()].map(({ text }) => text),
  );
  return chosen;
}

/** Installs what is wanted and all that it needs, or else nothing. */
export async function install(call: Call, wanted: Wanted, choices: Choices = {}): Promise<Report> {
  const { roots, constraints, given } = wanted;
  const installed = await readInstalled(call.fs);
  const isRenewed = (name: string): boolean =>
    Boolean(choices.reinstall || (choices.upgrade && roots.some((root) => root.name === name)));
  const problem: Problem = {
    roots,
    constraints,
    given,
    installed: (name) => (isRenewed(name) ? undefined : installed.get(name)),
    withDependencies: !choices.noDependencies,
    catalog: choices.noIndex ? undefined : new Catalog(call, choices),
  };
  async function isThere(wheel: Distribution, old: Installed | undefined): Promise<boolean> {
    if (!old || choices.reinstall) return false;
    return given.includes(wheel) ? isInstalledExactly(call.fs, wheel, old) : old.version === wheel.version;
  }

  const report: Report = { added: [], kept: [], warnings: [...wanted.warnings] };
  const chosen = await solve(call, problem, wanted, report.warnings);
  for (const wheel of chosen)
    report[(await isThere(wheel, installed.get(wheel.name))) ? 'kept' : 'added'].push(wheel);
  for (const { name, extras } of roots) {
    const known = chosen.find((each) => each.name === name);
    const provided = extrasIn(known?.headers.get('provides-extra')?.join());
    for (const extra of known ? extras.filter((each) => !provided.includes(each)) : [])
      report.warnings.push(`${known?.title} ${known?.version} does not provide the extra '${extra}'`);
  }
  if (choices.dryRun || report.added.length === 0) return report;

  await installAll(
    call,
    report.added,
    report.added.flatMap(({ name }) => installed.get(name) ?? []),
  );
  const before = brokenRequirements(installed);
  const after = choices.noDependencies ? [] : brokenRequirements(await readInstalled(call.fs));
  report.warnings.push(...after.filter((line) => !before.includes(line) && !line.endsWith('not installed.')));
  return report;
}

export const labelsOf = (list: Distribution[]): string =>
  list
    .map(({ title, version }) => `${title}-${version}`)
    .sort()
    .join(' ');

/** For a command that installs on the way to something else. Its stdout is not ours. */
export async function reportBriefly(call: Call, { added, warnings }: Report, quiet = false): Promise<void> {
  for (const warning of warnings) await call.printError(`WARNING: ${warning}\n`);
  if (added.length > 0 && !quiet) await call.printError(`Installed ${labelsOf(added)}\n`);
}

/** WebContainer has a small Python of its own, which cannot load these packages. */
export function requireEmbedded(call: Call): void {
  if (call.system.runtime.runNative)
    throw new Failure(
      'Python packages work only in the embedded runtime. Ask the user to move the session there.',
    );
}
