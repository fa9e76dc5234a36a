import { quote } from '../../../common/shell-quote.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import { expandGlob } from '../../shell/glob.ts';
import type { Options } from '../../shell/options.ts';
import { folderOf, joinPath, resolvePath } from '../../shell/paths.ts';
import { pathWithBinaries, type Project, readManifest } from './project.ts';

export const isSilent = (options: Options): boolean =>
  options.has('s') || options.get('loglevel') === 'silent';

export async function workspacesOf(call: Call, { root, manifest }: Project): Promise<Project[]> {
  const projects: Project[] = [];
  for (const pattern of manifest.workspaces ?? []) {
    for (const file of await expandGlob(call.fs, root, joinPath(pattern, 'package.json'), {
      dotglob: false,
      globstar: true,
      nocaseglob: false,
    })) {
      const folder = resolvePath(root, folderOf(file));
      const member = file.includes('node_modules/') ? undefined : await readManifest(call.fs, folder);
      if (member) projects.push({ root: folder, manifest: member });
    }
  }
  return projects;
}

async function runOne(
  call: Call,
  { root, manifest }: Project,
  event: string,
  script: string,
  options: Options,
): Promise<void> {
  const { name = '', version = '' } = manifest;
  if (!isSilent(options))
    await call.print(
      `\n> ${name && version ? `${name}@${version} ` : ''}${event}\n> ${script.replaceAll('\n', '\n> ')}\n\n`,
    );
  const env = {
    ...call.env,
    PATH: pathWithBinaries(call, root),
    INIT_CWD: call.cwd,
    npm_lifecycle_event: event,
    npm_lifecycle_script: script,
    npm_package_json: joinPath(root, 'package.json'),
    npm_package_name: name,
    npm_package_version: version,
  };
  call.status = await call.spawn(['sh', '-c', script], { cwd: root, env });
}

/** `npm run NAME`, with its pre and post scripts. */
export async function runScript(
  call: Call,
  project: Project,
  [name, ...args]: string[],
  options: Options,
): Promise<void> {
  const scripts = new Map(Object.entries(project.manifest.scripts ?? {}));
  if (name === undefined)
    return call.printLines([...scripts].flatMap(([key, script]) => [`  ${key}`, `    ${script}`]));
  const servesByDefault =
    name === 'start' && (await orMissing(call.fs.stat(joinPath(project.root, 'server.js'))));
  const main = scripts.get(name) ?? (servesByDefault ? 'node server.js' : undefined);
  if (main === undefined && options.has('if-present')) return;
  if (main === undefined)
    throw new Failure(
      `Missing script: "${name}". package.json has: ${[...scripts.keys()].join(', ') || 'no scripts'}.`,
    );
  for (const event of options.has('ignore-scripts') ? [name] : [`pre${name}`, name, `post${name}`]) {
    const script = event === name ? [main, ...args.map(quote)].join(' ') : scripts.get(event);
    if (script !== undefined && call.status === 0) await runOne(call, project, event, script, options);
  }
}
