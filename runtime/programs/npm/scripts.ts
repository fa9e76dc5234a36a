import { quote } from '../../../common/shell-quote.ts';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing } from '../../shell/files.ts';
import type { Options } from '../../shell/options.ts';
import { joinPath } from '../../shell/paths.ts';
import { NODE_VERSION } from '../node/arguments.ts';
import { pathWithBinaries, type Project } from './project.ts';

/** The releases whose commands and lockfiles these follow. */
export const VERSIONS = { npm: '11.19.1', pnpm: '10.33.0', yarn: '1.22.22' };

export const isSilent = (options: Options): boolean =>
  options.has('s') || options.get('loglevel') === 'silent';

/** What a script or a package's binary gets. Templates read the user agent to print the right commands. */
export function environmentFor(call: Call, folder: string): Record<string, string> {
  const manager = call.name === 'pnpm' || call.name === 'yarn' ? call.name : 'npm';
  return {
    ...call.env,
    PATH: pathWithBinaries(call, folder),
    INIT_CWD: call.cwd,
    npm_execpath: `/usr/bin/${manager}`,
    npm_config_user_agent: `${manager}/${VERSIONS[manager]} node/v${NODE_VERSION} linux x64`,
  };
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
    ...environmentFor(call, root),
    ...Object.fromEntries(
      Object.entries(Object(manifest.config)).map(([key, value]) => [
        `npm_package_config_${key}`,
        String(value),
      ]),
    ),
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
