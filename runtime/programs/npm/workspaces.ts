import * as z from 'zod/mini';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { expandGlob } from '../../shell/glob.ts';
import { ancestorsOf, folderOf, isWithin, joinPath, resolvePath } from '../../shell/paths.ts';
import { type Project, readManifest } from './project.ts';
import { readYaml } from './yaml.ts';

const Ranges = z.record(z.string(), z.coerce.string());
const PnpmWorkspace = z.object({
  packages: z.nullish(z.array(z.string())),
  catalog: z.nullish(Ranges),
  catalogs: z.nullish(z.record(z.string(), Ranges)),
  overrides: z.optional(z.unknown()),
});
/** Yarn also takes the list inside an object. */
const Patterns = z.catch(
  z.union([
    z.array(z.string()),
    z.pipe(
      z.object({ packages: z.array(z.string()) }),
      z.transform((given) => given.packages),
    ),
  ]),
  [],
);

/** A project with the packages that it lists as its workspaces, and what pnpm-workspace.yaml says of them all. */
export interface Workspace {
  project: Project;
  members: Project[];
  catalogs?: Record<string, Record<string, string> | undefined>;
  overrides?: unknown;
}

async function foldersMatching(call: Call, root: string, patterns: string[]): Promise<string[]> {
  const folders = new Set<string>();
  for (const pattern of patterns) {
    const rules = { dotglob: false, globstar: true, nocaseglob: false };
    const glob = joinPath(pattern.replace(/^!/, ''), 'package.json');
    for (const file of await expandGlob(call.fs, root, glob, rules)) {
      const folder = resolvePath(root, folderOf(file));
      if (pattern.startsWith('!')) folders.delete(folder);
      else if (!file.includes('node_modules/') && folder !== root) folders.add(folder);
    }
  }
  return [...folders];
}

async function workspaceAt(call: Call, root: string, given?: Project): Promise<Workspace> {
  const project = given ?? { root, manifest: (await readManifest(call.fs, root)) ?? {} };
  const pnpm = await readYaml(call.fs, joinPath(root, 'pnpm-workspace.yaml'), z.nullable(PnpmWorkspace));
  const members: Project[] = [];
  for (const folder of await foldersMatching(
    call,
    root,
    pnpm?.packages ?? Patterns.parse(project.manifest.workspaces),
  ))
    members.push({ root: folder, manifest: (await readManifest(call.fs, folder)) ?? {} });
  const catalogs = { default: pnpm?.catalog ?? undefined, ...pnpm?.catalogs };
  return { project, members, catalogs, overrides: pnpm?.overrides };
}

/** The workspace that lists this project, or else the project's own. */
export async function workspaceAround(call: Call, project: Project): Promise<Workspace> {
  for (const folder of ancestorsOf(project.root).slice(1)) {
    const workspace = await workspaceAt(call, folder);
    if (workspace.members.some(({ root }) => root === project.root)) return workspace;
  }
  return workspaceAt(call, project.root, project);
}

/** Those that npm's `--workspace` names, by their name or by a folder that holds them. With no name, all. */
export function chooseMembers(call: Call, members: Project[], wanted: string[]): Project[] {
  const chosen = members.filter(
    ({ root, manifest }) =>
      wanted.length === 0 || wanted.some((word) => word === manifest.name || isWithin(call.path(word), root)),
  );
  if (chosen.length === 0)
    throw new Failure(`No workspaces found${wanted.length > 0 ? `: ${wanted.join(', ')}` : ''}`);
  return chosen;
}
