import type { Call, Tool } from '../../shell/call.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { ranNatively } from '../../shell/programs.ts';
import { NPM_OPTIONS } from './options.ts';
import { requireProject } from './project.ts';
import { environmentFor, runScript, VERSIONS } from './scripts.ts';

const RUN = ['run', 'run-script', 'rum', 'urn'];
const SHORTHANDS: Record<string, string> = {
  test: 'test',
  t: 'test',
  tst: 'test',
  start: 'start',
  stop: 'stop',
  restart: 'restart',
};

async function run(call: Call, words: string[], options: Options): Promise<void> {
  const project = await requireProject(call, call.path(options.get('prefix') ?? '.'));
  if (!options.has('w', 'workspaces')) return runScript(call, project, words, options);
  const { chooseMembers, workspaceAround } = await import('./workspaces.ts');
  const workspace = await workspaceAround(call, project);
  const chosen = chooseMembers(call, workspace.members, options.all('w'));
  let failure = 0;
  for (const member of options.has('include-workspace-root') ? [workspace.project, ...chosen] : chosen) {
    await runScript(call, member, words, options);
    [failure, call.status] = [call.status || failure, 0];
  }
  call.status = failure;
}

/** npm keeps for itself any flag before `--`, known or not. An unknown one never reaches the script, which deserves a word. */
async function withoutStrayFlags(call: Call): Promise<string[]> {
  const known = NPM_OPTIONS.split(/[\s|=?]+/);
  const own = call.args.slice(0, call.args.indexOf('--') >>> 0);
  const stray = own.filter((arg) => arg.startsWith('-') && !known.includes(arg.replace(/^-+|=.*/gs, '')));
  if (stray.length > 0)
    await call.complain(`${stray.join(' ')} was not passed to the script; to pass it, put -- before it`, 0);
  return call.args.filter((arg, index) => index >= own.length || !stray.includes(arg));
}

export const npm: Tool = async (call) => {
  // People write -ws, which is one option.
  if (call.args.includes('-ws')) call.args[call.args.indexOf('-ws')] = '--ws';
  const command = call.args.find(
    (arg, index) =>
      !arg.startsWith('-') && !/^(--prefix|-C|-w|--workspace|--loglevel)$/.test(call.args[index - 1] ?? ''),
  );
  const shorthand = SHORTHANDS[command ?? ''];
  if (shorthand || RUN.includes(command ?? '')) {
    const options = parseOptions(await withoutStrayFlags(call), NPM_OPTIONS);
    return run(call, [...(shorthand ? [shorthand] : []), ...options.operands.slice(1)], options);
  }
  if (await ranNatively(call)) return;
  if (command === 'exec' || command === 'x') {
    const args = call.args.filter(
      (_, at) => at !== call.args.indexOf(command) && at !== call.args.indexOf('--'),
    );
    return (await import('./exec.ts')).execute(call, args);
  }
  const isTemplate = command === 'create' || command === 'init';
  const options = parseOptions(isTemplate ? await withoutStrayFlags(call) : call.args, NPM_OPTIONS);
  if (command === undefined && options.has('v')) return call.printLines([VERSIONS.npm]);
  await (await import('./packages.ts')).managePackages(call, options);
};

export const npx: Tool = async (call) => {
  const env = environmentFor(call, call.cwd);
  if (await call.system.locate(call.args[0] ?? '', { cwd: call.cwd, env }))
    call.status = await call.spawn(call.args, { env });
  else if (!(await ranNatively(call))) await (await import('./exec.ts')).execute(call, call.args);
};
