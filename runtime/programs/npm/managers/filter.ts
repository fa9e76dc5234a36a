import type { Call } from '../../../shell/call.ts';
import { globRegex } from '../../../shell/glob.ts';
import { isWithin } from '../../../shell/paths.ts';
import { edgesOf } from '../graph.ts';
import type { Project } from '../project.ts';

const dependsOn = (project: Project, other: Project): boolean =>
  project !== other && edgesOf(project.manifest).some(({ name }) => name === other.manifest.name);

function closure(
  starts: Project[],
  all: Project[],
  leadsTo: (from: Project, to: Project) => boolean,
): Project[] {
  const reached = new Set(starts);
  for (const from of reached) for (const to of all) if (leadsTo(from, to)) reached.add(to);
  return [...reached];
}

/** One of pnpm's selectors: a name, a glob or a folder, with `...` after it for its dependencies or before for its dependents. */
function select(call: Call, projects: Project[], selector: string): Project[] {
  const [, dependents, core = '', dependencies] = /^(\.\.\.\^?)?(.*?)(\^?\.\.\.)?$/s.exec(selector) ?? [];
  const path = /^\{(.*)\}$/.exec(core)?.[1] ?? (/^\.\.?(\/|$)/.test(core) ? core : undefined);
  const pattern = globRegex(path === undefined ? core : call.path(path));
  let matching = projects.filter(({ root, manifest }) =>
    path === undefined ? pattern.test(manifest.name ?? '') : pattern.test(root),
  );
  // The scope may be left out, and a folder stands for the projects in it.
  if (matching.length === 0)
    matching = projects.filter(({ root, manifest }) =>
      path === undefined ? pattern.test(manifest.name?.split('/')[1] ?? '') : isWithin(call.path(path), root),
    );
  const reached = [
    ...(dependencies ? closure(matching, projects, dependsOn) : matching),
    ...(dependents ? closure(matching, projects, (from, to) => dependsOn(to, from)) : []),
  ];
  return selector.includes('^') ? reached.filter((project) => !matching.includes(project)) : reached;
}

export function filterProjects(call: Call, projects: Project[], selectors: string[]): Project[] {
  const matches = (some: string[]): Project[] =>
    some.flatMap((selector) => select(call, projects, selector.replace(/^!/, '')));
  const including = selectors.filter((selector) => !selector.startsWith('!'));
  const included = including.length > 0 ? matches(including) : projects;
  const excluded = matches(selectors.filter((selector) => selector.startsWith('!')));
  return projects.filter((project) => included.includes(project) && !excluded.includes(project));
}

/** Each project after those that it depends on. A circle is broken where it closes. */
export function dependenciesFirst(projects: Project[]): Project[] {
  const [entered, sorted] = [new Set<Project>(), [] as Project[]];
  function visit(project: Project): void {
    if (entered.has(project)) return;
    entered.add(project);
    for (const other of projects) if (dependsOn(project, other)) visit(other);
    sorted.push(project);
  }
  projects.forEach(visit);
  return sorted;
}
