import type { Tool } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { ranNatively } from '../../../shell/programs.ts';
import { requireProject } from '../project.ts';
import { VERSIONS } from '../scripts.ts';
import { workspaceAround } from '../workspaces.ts';
import { callIn, isBuiltIn, runBuiltIn, runInEach, runInProject, scriptsMatching } from './commands.ts';
import { dependenciesFirst, filterProjects } from './filter.ts';

const OPTIONS = `r|recursive F|filter= C|dir|prefix= w|workspace-root s|silent v|version if-present parallel no-bail
  include-workspace-root stream sequential aggregate-output reporter= loglevel= workspace-concurrency= color no-color package=`;

/** pnpm's own options may stand before the command, and after `run` or `exec`. The rest belong to the script. */
function parse(args: string[]): { options: Options; words: string[] } {
  const options = parseOptions(args, OPTIONS, { stopAtOperand: true });
  const [command = '', ...rest] = options.operands;
  if (/^(run|run-script|exec)$/.test(command)) {
    const more = parseOptions(rest, OPTIONS, { stopAtOperand: true });
    options.list.push(...more.list);
    return { options, words: [command, ...more.operands] };
  }
  if (!isBuiltIn(command) || /^(dlx|create)$/.test(command)) return { options, words: options.operands };
  const words = [command];
  for (let arg; (arg = rest.shift()) !== undefined;) {
    const filter = /^(?:--filter|-F)(?:=(.*))?$/s.exec(arg);
    if (filter) options.list.push(['F', filter[1] ?? rest.shift() ?? '']);
    else if (arg === '-w' || arg === '--workspace-root') options.list.push(['w', '']);
    else words.push(arg);
  }
  return { options, words };
}

export const pnpm: Tool = async (outer) => {
  if (await ranNatively(outer)) return;
  const { options, words } = parse(outer.args);
  const [command] = words;
  if (command === undefined && options.has('v')) return outer.printLines([VERSIONS.pnpm]);
  if (command === undefined) throw new Failure('name a script, or one of run, exec, dlx, create and install');
  const folder = outer.path(options.get('C') ?? '.');
  const isRecursive = options.has('r', 'F', 'parallel');
  const workspace =
    isRecursive || options.has('w')
      ? await workspaceAround(
          outer,
          await requireProject(outer, folder).catch(() => ({ root: folder, manifest: {} })),
        )
      : undefined;
  const call = callIn(outer, options.has('w') && workspace ? workspace.project.root : folder);

  const { project, members = [] } = workspace ?? {};
  const selectors = options.all('F');
  const includesRoot =
    members.length === 0 ||
    options.has('w', 'include-workspace-root') ||
    selectors.some((one) => !one.startsWith('!'));
  const chosen = filterProjects(call, project && includesRoot ? [project, ...members] : members, selectors);
  if (isRecursive && chosen.length === 0)
    return call.print(`No projects matched the filters in "${project?.root}"\n`);

  if (isBuiltIn(command)) {
    const targets = selectors.length > 0 ? chosen.filter((one) => one !== project) : [];
    const flags = [
      ...targets.map(({ root }) => `--workspace=${root}`),
      ...options.all('package').map((name) => `--package=${name}`),
      ...(options.has('r') && selectors.length === 0 && /^(up|update|upgrade)$/.test(command)
        ? ['--recursive']
        : []),
      ...(options.has('s') ? ['-s'] : []),
    ];
    await runBuiltIn(call, words, flags);
  } else if (isRecursive) {
    const script = /^run/.test(command) ? (words[1] ?? '') : command;
    const having = chosen.filter((one) => command === 'exec' || scriptsMatching(one, script).length > 0);
    if (having.length === 0 && !options.has('if-present') && script !== 'test')
      throw new Failure(`None of the selected packages has a "${script}" script`);
    await runInEach(call, dependenciesFirst(having), words, options);
  } else await runInProject(call, words, options);
  outer.status = call.status;
};

export const pnpx: Tool = async (call) => {
  call.status = await call.spawn(['pnpm', 'dlx', ...call.args]);
};
