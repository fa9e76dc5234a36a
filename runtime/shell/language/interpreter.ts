import type { Call, Setting, System } from '../call.ts';
import { Failure, reasonOf } from '../errors.ts';
import { BUILTINS } from './builtins/index.ts';
import { applySetFlags } from './builtins/settings.ts';
import { run, runSource, runStatements, runToExit } from './execute.ts';
import { DEFAULT_IFS } from './fields.ts';
import { type Interpreter, Shell } from './shell.ts';
import { runWords } from './simple-command.ts';
import { scriptText, statementsOf } from './syntax.ts';
import { parse } from 'unbash';

const VERSION = '5.2.15(1)-tabwright';
/** How bash hands a function to a child process. */
const EXPORTED_FUNCTION = /^BASH_FUNC_(.+)%%$/;

const interpreter: Interpreter = {
  runSource,
  runStatements,
  runToExit,
  runWords,
  runFunction: (shell, { body }) =>
    body.type === 'CompoundList' ? runStatements(shell, body.commands) : run(shell, body),
  isBuiltin: (name) => BUILTINS.has(name),
};

export function createShell(system: System, setting: Setting): Shell {
  const shell = new Shell(system, interpreter, { ...setting, env: { ...setting.env, PWD: setting.cwd } });
  const own = {
    IFS: DEFAULT_IFS,
    OPTIND: '1',
    BASH: '/bin/bash',
    BASH_VERSION: VERSION,
    OSTYPE: 'linux-gnu',
    UID: '1000',
    EUID: '1000',
    PPID: '1',
  };
  for (const [name, value] of Object.entries(own)) shell.variables.set(name, value);
  shell.variables.setArray('BASH_VERSINFO', ['5', '2', '15']);
  for (const [variable, text] of Object.entries(setting.env)) {
    const name = EXPORTED_FUNCTION.exec(variable)?.[1];
    const definition = name ? parse(text).commands[0]?.command : undefined;
    if (name && definition?.type === 'Function')
      shell.functions.set(name, { definition, source: { text, file: '' } });
  }
  return shell;
}

/** The programs `bash` and `sh`. */
export async function bash(call: Call): Promise<void> {
  if (call.args[0] === '--version')
    return call.print(`Tabwright's shell, which follows GNU bash, version ${VERSION}\n`);
  const shell = Object.assign(createShell(call.system, call), { outermost: false, ownJobs: [] });
  const args = call.args.slice(
    call.args.findIndex((arg) => !/^--(login|norc|noprofile|posix)$/.test(arg)) >>> 0,
  );
  const { rest, own } = applySetFlags(shell, args, 'clns');
  const first = own.has('s') ? undefined : rest.shift();
  const source = { text: first ?? '', file: '' };
  if (own.has('c')) {
    if (first === undefined) throw new Failure('-c: option requires an argument', 2);
    [shell.name = call.name, ...shell.positional] = rest;
  } else {
    shell.name = first ?? call.name;
    shell.positional = rest;
    source.file = first ?? '';
    try {
      source.text = scriptText(await call.readText(first ?? '-'));
    } catch (error) {
      throw new Failure(`${first}: ${reasonOf(error)}`, 127);
    }
  }
  if (own.has('n')) statementsOf(parse(source.text));
  else call.status = await runToExit(shell, () => runSource(shell, source));
}
