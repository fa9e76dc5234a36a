import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { orMissing, readTextIfThere } from '../../shell/files.ts';
import { parseOptions, type Options } from '../../shell/options.ts';
import { ancestorsOf, joinPath } from '../../shell/paths.ts';
import { encode } from '../../shell/text.ts';
import { PYTHON_SCRIPTS } from '../../../common/python-paths.ts';
import { withRequirements } from './edit-pyproject.ts';
import { install, reportBriefly, requireEmbedded, type Report } from './install.ts';
import { addLocalProjects } from './local-projects.ts';
import { pip } from './pip.ts';
import { lockedIn } from './project-needs.ts';
import { groupsOf, parsePyproject, withOrigin } from './pyproject.ts';
import { requirementsIn } from './requirement.ts';
import { createVenv } from './venv.ts';
import { pyprojectIn, refuseIndexOptions, Wanted } from './wanted.ts';

const COMMON =
  'quiet|q verbose|v python|p= no-cache|n no-progress offline frozen locked active no-interaction no-ansi';
const SYNC = `${COMMON} extra|extras|E= all-extras group= all-groups dev no-dev no-root|no-install-project inexact`;
const RUN = `${SYNC} with= with-requirements= no-sync no-project isolated script module|m`;

async function projectFolder(call: Call): Promise<string | undefined> {
  for (const folder of ancestorsOf(call.cwd))
    if (await orMissing(call.fs.stat(joinPath(folder, 'pyproject.toml')))) return folder;
  return undefined;
}

async function requiredFolder(call: Call): Promise<string> {
  const folder = await projectFolder(call);
  if (!folder) throw new Failure('No pyproject.toml was found in this folder or above it.', 2);
  return folder;
}

/** The project, editable, and its groups. Those are full of native tools such as ruff, which are left out. */
async function installProject(
  call: Call,
  folder: string,
  options: Options,
  wanted = new Wanted(call),
): Promise<Report> {
  const pyproject = await pyprojectIn(call, folder);
  const { project, tool } = pyproject;
  const allExtras = Object.keys({ ...project?.['optional-dependencies'], ...tool?.poetry?.extras });
  const extras = options.has('all-extras') ? allExtras : options.all('extra');
  if (project ?? tool?.poetry) await wanted.addPath(`${folder}[${extras.join()}]`, true);
  await addLocalProjects(call, wanted, folder);
  await wanted.add((project?.dependencies ?? []).map((line) => withOrigin(pyproject, line)));
  const usual =
    options.has('all-groups') || call.name === 'poetry' ? [...groupsOf(pyproject).keys()] : ['dev'];
  await wanted.ifPossible(() =>
    wanted.addGroups(folder, [...(options.has('no-dev') ? [] : usual), ...options.all('group')]),
  );
  return install(call, wanted, { locked: await lockedIn(call, folder) });
}

async function sync(call: Call, args: string[]): Promise<void> {
  const [options, folder] = [parseOptions(args, `${SYNC} with=`, { status: 2 }), await requiredFolder(call)];
  await reportBriefly(call, await installProject(call, folder, options), options.has('quiet'));
  await createVenv(call.fs, joinPath(folder, '.venv'));
}

/** What a script says that it needs, in a comment at its top (PEP 723). */
async function inlineRequirements(call: Call, script: string): Promise<string[] | undefined> {
  const block = /^# \/\/\/ script\s*$([^]*?)^# \/\/\/\s*$/m.exec(
    (await readTextIfThere(call.fs, call.path(script))) ?? '',
  )?.[1];
  return block === undefined
    ? undefined
    : (parsePyproject(block.replace(/^# ?/gm, ''), script).dependencies ?? []);
}

function runInstalled(call: Call, argv: string[]): Promise<number> {
  return call.spawn(argv, { env: { ...call.env, PATH: `${PYTHON_SCRIPTS}:${call.env.PATH}` } });
}

async function run(call: Call, args: string[]): Promise<void> {
  const options = parseOptions(args, RUN, { stopAtOperand: true, status: 2 });
  const { operands } = options;
  const [first] = operands;
  if (!first) throw new Failure('name a command or a script, as in: uv run pytest', 2);
  const isScript = first.endsWith('.py') || first === '-' || options.has('script');
  const inline = isScript ? await inlineRequirements(call, first) : undefined;

  const wanted = new Wanted(call);
  await wanted.add([
    ...options.all('with').flatMap((list) => list.split(/,(?=\s*[a-z][^\]]*(?:\[|$))/i)),
    ...(inline ?? []),
  ]);
  for (const file of options.all('with-requirements')) await wanted.addFile(file);
  const syncs = call.name === 'uv' && !inline && !options.has('no-sync', 'no-project');
  const folder = syncs ? await projectFolder(call) : undefined;
  const report = await (folder ? installProject(call, folder, options, wanted) : install(call, wanted));
  await reportBriefly(call, report, options.has('quiet'));
  const start = options.has('module') ? ['python', '-m'] : isScript ? ['python'] : [];
  call.status = await runInstalled(call, [...start, ...operands]);
}

/** `uv add` and `uv remove`. pyproject.toml changes only if the install works. */
async function edit(call: Call, args: string[], verb: 'add' | 'remove'): Promise<void> {
  const options = parseOptions(args, `${COMMON} dev group= optional=`, { status: 2 });
  if (options.operands.length === 0) throw new Failure(`name a package, as in: uv ${verb} pytest`, 2);
  const folder = await requiredFolder(call);
  const [group, extra] = [options.has('dev') ? 'dev' : options.get('group'), options.get('optional')];
  const list = group
    ? ['dependency-groups', group]
    : extra
      ? ['project.optional-dependencies', extra]
      : ['project', 'dependencies'];
  const path = joinPath(folder, 'pyproject.toml');
  const text = await call.readText(path);
  const requirements = requirementsIn(options.operands.map((line) => line.replace(/;.*/, '')));
  const names = requirements.map(({ name }) => name);
  let edited = withRequirements(text, list, names, verb === 'add' ? options.operands : []);
  if (verb === 'remove' && edited === text)
    throw new Failure(`${names.join(', ')} could not be found in ${list.join('.')}.`, 2);

  if (verb === 'add') {
    const wanted = new Wanted(call);
    await wanted.add(options.operands);
    const report = await install(call, wanted, { locked: await lockedIn(call, folder) });
    await reportBriefly(call, report, options.has('quiet'));
    const lines = options.operands.map((line, index) => {
      const found = [...report.added, ...report.kept].find(({ name }) => name === names[index]);
      return found && /^[^<>=~;]*$/.test(line) ? `${line}>=${found.version}` : line;
    });
    edited = withRequirements(text, list, names, lines);
  } else await pip(call, ['uninstall', '-q', ...names]);
  await call.fs.writeFile(path, encode(edited));
  if ((await lockedIn(call, folder)).size > 0)
    await call.printError('WARNING: The lockfile was not changed. Run `uv lock` on your own machine.\n');
}

async function venv(call: Call, args: string[]): Promise<void> {
  const [folder = '.venv'] = parseOptions(args, `${COMMON} seed clear allow-existing`, {
    status: 2,
  }).operands;
  await createVenv(call.fs, call.path(folder));
  await call.printError(
    `Creating virtual environment at: ${folder}\nActivate with: source ${folder}/bin/activate\n`,
  );
}

export async function uvx(call: Call, args = call.args): Promise<void> {
  requireEmbedded(call);
  const options = parseOptions(args, `${COMMON} from= with=`, { stopAtOperand: true, status: 2 });
  const [tool, ...rest] = options.operands;
  if (!tool) throw new Failure('name a tool, as in: uvx black .', 2);
  const wanted = new Wanted(call);
  await wanted.add([
    options.get('from') ?? tool.replace('@latest', '').replace('@', '=='),
    ...options.all('with'),
  ]);
  await reportBriefly(call, await install(call, wanted), options.has('quiet'));
  call.status = await runInstalled(call, [tool.replace(/[@=[].*/, ''), ...rest]);
}

type Commands = Record<string, (call: Call, args: string[]) => Promise<void>>;

/** These stand in for uv and Poetry, which are not run. */
const PROGRAMS: Record<string, Commands> = {
  uv: {
    run,
    sync,
    venv,
    add: (call, args) => edit(call, args, 'add'),
    remove: (call, args) => edit(call, args, 'remove'),
    pip: (call, [verb = '', ...rest]) =>
      pip(
        call,
        verb === 'sync' ? ['install', ...rest.map((file) => file.replace(/^(?!-)/, '-r'))] : [verb, ...rest],
      ),
  },
  poetry: { run, install: sync },
};

export async function uv(call: Call): Promise<void> {
  requireEmbedded(call);
  const commands = PROGRAMS[call.name] ?? {};
  const at = call.args.findIndex((arg) => !/^(-q|--quiet)$/.test(arg));
  const [name = '', args] = [call.args[at], call.args.toSpliced(at, 1)];
  const usage = `${call.name} here is a stand-in on Tabwright's own installer. Its commands are ${Object.keys(commands).join(', ')}.`;
  if (/^(|-h|--help|-V|--version|help)$/.test(name)) return call.print(`${usage}\n`);
  if (!Object.hasOwn(commands, name))
    throw new Failure(`'${name}' is not available in this sandbox. ${usage}`, 2);
  // After `run` come the words of another program, whose -i and -f are its own.
  refuseIndexOptions(name === 'run' || name === 'pip' ? [] : args, call.env);
  await commands[name]?.(call, args);
}
