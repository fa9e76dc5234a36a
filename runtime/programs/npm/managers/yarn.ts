import type { Call, Tool } from '../../../shell/call.ts';
import { Failure } from '../../../shell/errors.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { relativePath } from '../../../shell/paths.ts';
import { ranNatively } from '../../../shell/programs.ts';
import { requireProject } from '../project.ts';
import { VERSIONS } from '../scripts.ts';
import { chooseMembers, workspaceAround } from '../workspaces.ts';
import { callIn, isBuiltIn, runBuiltIn, runInEach, runInProject, scriptsMatching } from './commands.ts';
import { dependenciesFirst, filterProjects } from './filter.ts';

const OPTIONS = `cwd= s|silent v|version frozen-lockfile immutable pure-lockfile non-interactive prefer-offline
  ignore-engines ignore-scripts no-progress`;
const FOREACH =
  'A|all W|worktree R|recursive p|parallel t|topological topological-dev i|interlaced v|verbose include= exclude= j|jobs=';

/** `workspaces run` is Yarn 1's, and `workspaces foreach` that of later ones. */
async function inWorkspaces(call: Call, [action, ...rest]: string[], options: Options): Promise<void> {
  const { project, members } = await workspaceAround(call, await requireProject(call, call.cwd));
  if (action === 'list' || action === 'info')
    return call.printLines(members.map(({ root }) => relativePath(project.root, root)));
  if (action === 'run') return runInEach(call, members, ['run', ...rest], options);
  if (action !== 'foreach') throw new Failure('usage: yarn workspaces run|foreach|list');
  const own = parseOptions(rest, FOREACH, { stopAtOperand: true });
  const [command = '', script = ''] = own.operands;
  const chosen = filterProjects(call, members, [
    ...own.all('include'),
    ...own.all('exclude').map((name) => `!${name}`),
  ]);
  const having = chosen.filter(
    (one) => command === 'exec' || scriptsMatching(one, command === 'run' ? script : command).length > 0,
  );
  if (own.has('p') && !own.has('t', 'topological-dev')) options.list.push(['parallel', '']);
  await runInEach(call, dependenciesFirst(having), own.operands, options);
}

async function dispatch(outer: Call, args: string[]): Promise<number> {
  const options = parseOptions(args, OPTIONS, { stopAtOperand: true });
  const call = callIn(outer, outer.path(options.get('cwd') ?? '.'));
  const [command = 'install', ...rest] = options.operands;
  if (options.has('v')) await call.printLines([VERSIONS.yarn]);
  else if (command === 'workspaces') await inWorkspaces(call, rest, options);
  else if (command === 'workspace') {
    const { members } = await workspaceAround(call, await requireProject(call, call.cwd));
    const [member] = chooseMembers(call, members, rest.slice(0, 1));
    return dispatch(callIn(call, member?.root ?? call.cwd), [
      ...(options.has('s') ? ['-s'] : []),
      ...rest.slice(1),
    ]);
  } else if (isBuiltIn(command)) await runBuiltIn(call, [command, ...rest], options.has('s') ? ['-s'] : []);
  else if (command === 'run') {
    const more = parseOptions(rest, 's|silent T|top-level B|binaries-only', { stopAtOperand: true });
    options.list.push(...more.list);
    await runInProject(call, ['run', ...more.operands], options);
  } else await runInProject(call, options.operands, options);
  return call.status;
}

export const yarn: Tool = async (call) => {
  if (!(await ranNatively(call))) call.status = await dispatch(call, call.args);
};
