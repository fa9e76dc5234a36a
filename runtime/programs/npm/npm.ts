import type { Call, Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { ranNatively } from '../../shell/programs.ts';
import { adviceFor } from '../coreutils/absent.ts';
import { pathWithBinaries, requireProject } from './project.ts';
import { runScript, workspacesOf } from './scripts.ts';

/** The npm whose commands and lockfile this one follows. */
const VERSION = '10.8.2';

const OPTIONS = `s|silent q|quiet loglevel= prefix|C= if-present ignore-scripts w|workspace= workspaces|ws v|version y|yes
  D|save-dev P|save-prod O|save-optional E|save-exact S|save no-save no-package-lock package-lock-only production omit= include=
  g|global f|force legacy-peer-deps no-audit no-fund no-progress no-color audit fund progress verbose prefer-offline offline depth= a|all json`;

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
  const chosen = (await workspacesOf(call, project)).filter(
    ({ root, manifest }) =>
      !options.has('w') ||
      options.all('w').some((wanted) => wanted === manifest.name || call.path(wanted) === root),
  );
  if (chosen.length === 0) throw new Failure('No workspaces found');
  let failure = 0;
  for (const member of chosen) {
    await runScript(call, member, words, options);
    [failure, call.status] = [call.status || failure, 0];
  }
  call.status = failure;
}

/** npm keeps for itself any flag before `--`, known or not. An unknown one never reaches the script, which deserves a word. */
async function withoutStrayFlags(call: Call): Promise<string[]> {
  const known = OPTIONS.split(/[\s|=]+/);
  const own = call.args.slice(0, call.args.indexOf('--') >>> 0);
  const stray = own.filter((arg) => arg.startsWith('-') && !known.includes(arg.replace(/^-+|=.*/gs, '')));
  if (stray.length > 0)
    await call.complain(`${stray.join(' ')} was not passed to the script; to pass it, put -- before it`, 0);
  return call.args.filter((arg, index) => index >= own.length || !stray.includes(arg));
}

export const npm: Tool = async (call) => {
  const command = call.args.find(
    (arg, index) =>
      !arg.startsWith('-') && !/^(--prefix|-C|-w|--workspace|--loglevel)$/.test(call.args[index - 1] ?? ''),
  );
  const shorthand = SHORTHANDS[command ?? ''];
  if (shorthand || RUN.includes(command ?? '')) {
    const options = parseOptions(await withoutStrayFlags(call), OPTIONS);
    return run(call, [...(shorthand ? [shorthand] : []), ...options.operands.slice(1)], options);
  }
  if (await ranNatively(call)) return;
  if (command === 'exec' || command === 'x')
    return execute(
      call,
      call.args
        .slice(call.args.indexOf(command) + 1)
        .filter((arg, index, all) => index !== all.indexOf('--')),
    );
  const options = parseOptions(call.args, OPTIONS);
  if (command === undefined && options.has('v')) return call.printLines([VERSION]);
  await (await import('./packages.ts')).managePackages(call, options);
};

async function execute(call: Call, args: string[]): Promise<void> {
  const options = parseOptions(args, 'y|yes no no-install q|quiet p|package= v|version', {
    stopAtOperand: true,
  });
  const [spec, ...rest] = options.operands;
  if (spec === undefined && options.has('v')) return call.printLines([VERSION]);
  if (spec === undefined) throw new Failure('name the command to run');
  const name = spec.replace(/(?<=.)@.*/, '');
  const env = { ...call.env, PATH: pathWithBinaries(call, call.cwd) };
  if (!(await call.system.locate(name, { cwd: call.cwd, env }))) {
    throw new Failure(
      `${name} is not installed in this project. ${/^(tsx|ts-node)$/.test(name) ? adviceFor(name) : `Install it first: npm install -D ${options.get('p') ?? (name === 'tsc' ? 'typescript' : spec)}`}`,
      127,
    );
  }
  call.status = await call.spawn([name, ...rest], { env });
}

export const npx: Tool = async (call) => {
  const isInstalled = await call.system.locate(call.args[0] ?? '', {
    cwd: call.cwd,
    env: { PATH: pathWithBinaries(call, call.cwd) },
  });
  if (isInstalled || !(await ranNatively(call))) await execute(call, call.args);
};
