import type { Call } from '../../shell/call.ts';
import { orMissing } from '../../shell/files.ts';
import { ancestorsOf, resolvePath } from '../../shell/paths.ts';
import { poetrySourcesOf } from './pyproject.ts';
import { isProject, pyprojectIn, type Wanted } from './wanted.ts';

/** The folders that a pattern such as `packages/*` names. */
async function foldersOf(call: Call, root: string, pattern: string): Promise<string[]> {
  let folders = [root];
  for (const part of pattern.split('/')) {
    const [start = '', end] = part.split(/\*+/);
    const inside = async (folder: string): Promise<string[]> =>
      (end === undefined ? [part] : ((await orMissing(call.fs.readdir(folder))) ?? []))
        .filter((name) => name.startsWith(start) && name.endsWith(end ?? ''))
        .map((name) => resolvePath(folder, name));
    folders = (await Promise.all(folders.map(inside))).flat();
  }
  return folders;
}

/** The members of the uv workspace that a project lies in, and the folders that it depends on by path. */
async function neighboursOf(call: Call, folder: string): Promise<string[]> {
  const { tool } = await pyprojectIn(call, folder);
  const sources = [...Object.values(tool?.uv?.sources ?? {}).flat(), ...poetrySourcesOf(tool?.poetry)];
  const found = sources.flatMap(({ path }) => (path ? resolvePath(folder, path) : []));
  for (const root of ancestorsOf(folder)) {
    const { members = [], exclude = [] } = (await pyprojectIn(call, root)).tool?.uv?.workspace ?? {};
    const all = async (patterns: string[]): Promise<string[]> =>
      (await Promise.all(patterns.map((pattern) => foldersOf(call, root, pattern)))).flat();
    const excluded = await all(exclude);
    for (const member of await all(members))
      if (!excluded.includes(member) && (await isProject(call, member))) found.push(member);
  }
  return found;
}

/** Without these, a stranger's package of the same name would be fetched in their place. */
export async function addLocalProjects(call: Call, wanted: Wanted, project: string): Promise<void> {
  const paths = new Set([project]);
  for (const path of paths) {
    if (path !== project) await wanted.addPath(path, true);
    if (await isProject(call, path)) for (const next of await neighboursOf(call, path)) paths.add(next);
  }
}
