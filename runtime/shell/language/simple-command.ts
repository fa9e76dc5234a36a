import type { Assignment, Command } from 'unbash';
import { quote } from '../../../common/shell-quote.ts';
import { Call } from '../call.ts';
import { Failure, Killed, reasonOf } from '../errors.ts';
import { Help } from '../options.ts';
import { refuses } from '../permission.ts';
import { bind, type Binding, describeBinding, expandAssignment } from './assign.ts';
import { BUILTINS } from './builtins/index.ts';
import { expandWords } from './expand.ts';
import { withRedirections } from './redirect.ts';
import { Fatal, Jump, type Shell } from './shell.ts';

const MAX_CALL_DEPTH = 1000;

async function trace(shell: Shell, line: string): Promise<void> {
  if (shell.options.has('xtrace')) await shell.printError(`${shell.variables.get('PS4') ?? '+ '}${line}\n`);
}

export async function runSimpleCommand(shell: Shell, command: Command): Promise<number> {
  // The parser takes `name (` for the start of a function, and lets it pass when none follows.
  if (command.suffix.length === 0 && /^[ \t]*\(/.test(shell.source.text.slice(command.end)))
    throw new Fatal("syntax error: unexpected token '('", 2);
  shell.substitutionStatus = undefined;
  let argv: string[] = [];
  // `declare a=(…)` needs more than a string can carry.
  const bindings = new Map<string, Binding>();
  for (const word of command.name ? [command.name, ...command.args] : []) {
    if (word.type === 'Word') argv = argv.concat(await expandWords(shell, [word]));
    else {
      const binding = await expandAssignment(shell, word);
      argv.push(describeBinding(binding));
      bindings.set(describeBinding(binding), binding);
    }
  }
  const assignments = command.prefix.filter((item): item is Assignment => item.type === 'Assignment');
  const { redirects } = command;

  if (argv.length === 0) {
    for (const assignment of assignments) {
      const binding = await expandAssignment(shell, assignment);
      await trace(shell, describeBinding(binding));
      bind(shell, binding);
    }
    const prints =
      !command.name &&
      assignments.length === 0 &&
      redirects[0]?.operator === '<' &&
      shell.options.has('bare_redirect_prints');
    return withRedirections(shell, redirects, async () =>
      prints ? runWords(shell, ['cat']) : (shell.substitutionStatus ?? 0),
    );
  }

  await trace(shell, argv.map(quote).join(' '));
  const start = (): Promise<number> => runWords(shell, argv, undefined, bindings);
  async function startWithAssignments(): Promise<number> {
    for (const assignment of assignments) {
      const binding = await expandAssignment(shell, assignment);
      const before = shell.variables.get(binding.name);
      shell.variables.local(binding.name).attributes.add('x');
      if (before !== undefined) shell.variables.set(binding.name, before);
      bind(shell, binding);
    }
    return start();
  }
  const work = assignments.length > 0 ? () => shell.variables.inScope(startWithAssignments) : start;
  const status = await withRedirections(
    shell,
    redirects,
    work,
    argv.length === 1 && argv[0] === 'exec' ? 'keep' : 'undo',
  );
  shell.variables.set('_', argv.at(-1) ?? '');
  return status;
}

export async function runWords(
  shell: Shell,
  argv: string[],
  skip?: 'functions',
  bindings = new Map<string, Binding>(),
): Promise<number> {
  const [name = '', ...args] = argv;
  const defined = skip ? undefined : shell.functions.get(name);
  const builtin = BUILTINS.get(name);
  const setting = { ...shell.setting(), label: shell.label };
  if (!defined && !builtin) return shell.system.spawn(argv, setting);
  if (await refuses(shell.system.runtime, argv, setting)) return 126;
  if (defined) return callFunction(shell, name, args, defined);
  const call = new Call(`${shell.label}: ${name}`, args, shell.system, setting);
  try {
    await builtin?.(call, shell, bindings);
  } catch (error) {
    if (error instanceof Jump || error instanceof Killed || error instanceof Fatal) throw error;
    if (error instanceof Help) await call.print(`${name}: ${error.message}\n`);
    else await call.complain(reasonOf(error), error instanceof Failure ? error.status : 1);
  }
  return call.status;
}

async function callFunction(
  shell: Shell,
  name: string,
  args: string[],
  defined: NonNullable<ReturnType<Shell['functions']['get']>>,
): Promise<number> {
  const { positional, callStack, source, loopDepth } = shell;
  if (callStack.length >= MAX_CALL_DEPTH)
    throw new Fatal(`${name}: maximum function nesting level exceeded (${MAX_CALL_DEPTH})`);
  Object.assign(shell, {
    positional: args,
    callStack: [name, ...callStack],
    source: defined.source,
    loopDepth: 0,
  });
  try {
    return await shell.variables.inScope(() => shell.interpreter.runFunction(shell, defined.definition));
  } catch (error) {
    if (error instanceof Jump && error.to === 'return') return error.count;
    throw error;
  } finally {
    Object.assign(shell, { positional, callStack, source, loopDepth });
  }
}
