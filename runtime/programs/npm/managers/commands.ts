import { Call } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { create, execute } from '../exec.ts';
import { NPM_OPTIONS } from '../options.ts';
import { managePackages } from '../packages.ts';
import { type Project, requireProject } from '../project.ts';
import { environmentFor, runScript } from '../scripts.ts';

/** The commands that pnpm and Yarn share with npm. */
const SHARED =
  'install i add remove rm uninstall un update up upgrade ls list why init view info rebuild prune'.split(
    ' ',
  );

/** Their flags for those commands, as npm spells them. An empty one asks for what happens anyway. */
const FLAGS: Record<string, string> = {
  '-r': '--recursive',
  '--dev': '-D',
  '--optional': '-O',
  '--peer': '--save-peer',
  '--exact': '-E',
  '--prod': '--omit=dev',
  '--no-lockfile': '--no-package-lock',
  '--lockfile-only': '--package-lock-only',
  ...Object.fromEntries(
    '--no-frozen-lockfile --prefer-frozen-lockfile --immutable --pure-lockfile --non-interactive --ignore-engines --check-files -W --ignore-workspace-root-check'
      .split(' ')
      .map((flag) => [flag, '']),
  ),
};

export const isBuiltIn = (command: string): boolean =>
  SHARED.includes(command) || command === 'dlx' || command === 'create';

/** The same call, made in another folder and with an exit code of its own. */
export function callIn(call: Call, cwd: string): Call {
  const { env, descriptors, signal } = call;
  return new Call(call.name, call.args, call.system, { cwd, env, descriptors, signal });
}

export async function runBuiltIn(
  call: Call,
  [command = '', ...args]: string[],
  flags: string[],
): Promise<void> {
  if (command === 'dlx') return execute(call, [...flags, ...args]);
  if (command === 'create') return create(call, args);
  const translated = args
    .map((arg) => (Object.hasOwn(FLAGS, arg) ? (FLAGS[arg] ?? '') : arg))
    .filter(Boolean);
  await managePackages(call, parseOptions([command, ...flags, ...translated], NPM_OPTIONS));
}

export function scriptsMatching({ manifest }: Project, word: string): string[] {
  const pattern = /^\/(.*)\/$/s.exec(word)?.[1];
  return Object.keys(manifest.scripts ?? {}).filter((name) =>
    pattern ? new RegExp(pattern).test(name) : name === word,
  );
}

/** `run NAME`, `exec COMMAND`, or a bare word, which is a script if there is one and otherwise a binary. */
export async function runInProject(call: Call, words: string[], options: Options): Promise<void> {
  const project = await requireProject(call, call.cwd);
  const [command = ''] = words;
  const rest = /^(run|run-script|exec)$/.test(command) ? words.slice(1) : words;
  const [name, ...args] = command === 'exec' && rest[0] === '--' ? rest.slice(1) : rest;
  // Yarn 1 drops a `--` before the script's arguments. pnpm passes it on.
  if (call.name === 'yarn' && args[0] === '--') args.shift();
  const scripts = command === 'exec' ? [] : scriptsMatching(project, name === 't' ? 'test' : (name ?? ''));
  for (const script of scripts)
    if (call.status === 0) await runScript(call, project, [script, ...args], options);
  if (scripts.length > 0) return;

  const env = environmentFor(call, project.root);
  const mayBeBinary = call.name === 'yarn' || !/^(run|run-script|test|start)$/.test(command);
  if (name && mayBeBinary && name !== 'test' && (await call.system.locate(name, { cwd: call.cwd, env })))
    call.status = await call.spawn([name, ...args], { env });
  else if (name && command === 'exec')
    throw new Failure(`Command "${name}" not found. Is its package installed?`, 254);
  else await runScript(call, project, rest, options);
}

/** Runs the words in each project, and stops at the first that fails unless told to go on. */
export async function runInEach(
  call: Call,
  projects: Project[],
  words: string[],
  options: Options,
): Promise<void> {
  async function runIn({ root }: Project): Promise<void> {
    const inner = callIn(call, root);
    await runInProject(inner, words, options);
    call.status ||= inner.status;
  }
  if (options.has('parallel')) return void (await Promise.all(projects.map(runIn)));
  for (const project of projects) if (call.status === 0 || options.has('no-bail')) await runIn(project);
}
