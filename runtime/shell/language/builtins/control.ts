import { provideVenv } from '../../../programs/pip/launch.ts';
import type { Call } from '../../call.ts';
import { Failure, reasonOf } from '../../errors.ts';
import { parseOptions } from '../../options.ts';
import { calculate } from '../arithmetic.ts';
import { evaluateTest } from '../conditions.ts';
import { Jump, type Shell } from '../shell.ts';
import { scriptText } from '../syntax.ts';
import type { Builtin } from './builtin.ts';

const KEYWORDS = 'if then else elif fi case esac for while until do done in function time { } ! [[ ]]'.split(
  ' ',
);

function numberArgument({ args: [given] }: Call, otherwise: number): number {
  if (given !== undefined && !/^-?\d+$/.test(given))
    throw new Failure(`${given}: numeric argument required`, 2);
  return given === undefined ? otherwise : Number(given);
}

function leaveLoop(to: 'break' | 'continue'): Builtin {
  return async (call, shell) => {
    if (shell.loopDepth === 0) throw new Failure("only meaningful in a `for', `while', or `until' loop", 0);
    throw new Jump(to, Math.min(numberArgument(call, 1), shell.loopDepth));
  };
}

const source: Builtin = async (call, shell) => {
  const [file, ...args] = call.args;
  if (file === undefined) throw new Failure('filename argument required', 2);
  const { positional, callStack } = shell;
  if (callStack.length > 1000) throw new Failure(`${file}: maximum source nesting level exceeded`);
  let text: string;
  try {
    await provideVenv(call.system.runtime, call.path(file));
    text = scriptText(await call.readText(file));
  } catch (error) {
    throw new Failure(`${file}: ${reasonOf(error)}`);
  }
  if (args.length > 0) shell.positional = args;
  shell.callStack = ['source', ...callStack];
  try {
    call.status = await shell.interpreter.runSource(shell, { text, file });
  } catch (error) {
    if (!(error instanceof Jump) || error.to !== 'return') throw error;
    call.status = error.count;
  } finally {
    shell.callStack = callStack;
    if (args.length > 0) shell.positional = positional;
  }
};

async function identify(
  call: Call,
  shell: Shell,
  name: string,
): Promise<{ kind: string; short: string; long: string } | undefined> {
  if (KEYWORDS.includes(name)) return { kind: 'keyword', short: name, long: 'a shell keyword' };
  if (shell.functions.has(name)) return { kind: 'function', short: name, long: 'a function' };
  if (shell.interpreter.isBuiltin(name)) return { kind: 'builtin', short: name, long: 'a shell builtin' };
  const path = await call.system.locate(name, call);
  return path === undefined ? undefined : { kind: 'file', short: path, long: path };
}

async function describe(
  call: Call,
  shell: Shell,
  names: string[],
  form: 'kind' | 'short' | 'long',
): Promise<void> {
  for (const name of names) {
    const found = await identify(call, shell, name);
    if (found) await call.print(form === 'long' ? `${name} is ${found.long}\n` : `${found[form]}\n`);
    else if (form === 'long') await call.complain(`${name}: not found`);
    else call.status = 1;
  }
}

const command: Builtin = async (call, shell) => {
  const options = parseOptions(call.args, 'v V p', { stopAtOperand: true, status: 2 });
  if (options.has('v', 'V'))
    await describe(call, shell, options.operands, options.has('v') ? 'short' : 'long');
  else if (options.operands.length > 0)
    call.status = await shell.interpreter.runWords(shell, options.operands, 'functions');
};

export const CONTROL: Record<string, Builtin> = {
  ':': async () => {},
  true: async () => {},
  async false(call) {
    call.status = 1;
  },
  async test(call, shell) {
    call.status = (await evaluateTest(shell, call.args)) ? 0 : 1;
  },
  async '['(call, shell) {
    if (call.args.at(-1) !== ']') throw new Failure("missing `]'", 2);
    call.status = (await evaluateTest(shell, call.args.slice(0, -1))) ? 0 : 1;
  },
  async let(call, shell) {
    for (const expression of call.args) call.status = calculate(shell, expression) === 0n ? 1 : 0;
  },
  async exit(call, shell) {
    throw new Jump('exit', numberArgument(call, shell.status) & 255);
  },
  async return(call, shell) {
    if (shell.callStack.length === 0)
      throw new Failure("can only `return' from a function or sourced script", 2);
    throw new Jump('return', numberArgument(call, shell.status) & 255);
  },
  break: leaveLoop('break'),
  continue: leaveLoop('continue'),
  async shift(call, shell) {
    const count = numberArgument(call, 1);
    if (count < 0 || count > shell.positional.length) call.status = 1;
    else shell.positional = shell.positional.slice(count);
  },
  async eval(call, shell) {
    call.status = await shell.interpreter.runSource(shell, { ...shell.source, text: call.args.join(' ') });
  },
  async exec(call, shell) {
    const { operands } = parseOptions(call.args, '', { stopAtOperand: true, status: 2 });
    if (operands.length === 0) return;
    shell.traps.clear();
    throw new Jump('exit', await call.spawn(operands));
  },
  source,
  '.': source,
  command,
  builtin: command,
  async type(call, shell) {
    const options = parseOptions(call.args, 't p P a', { status: 2 });
    await describe(
      call,
      shell,
      options.operands,
      options.has('t') ? 'kind' : options.has('p', 'P') ? 'short' : 'long',
    );
  },
  async hash(call, shell) {
    for (const name of parseOptions(call.args, 'r').operands) {
      if (!(await identify(call, shell, name))) await call.complain(`${name}: not found`);
    }
  },
};
