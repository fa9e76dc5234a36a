import type { Call } from '../../call.ts';
import { Failure, reasonOf, systemError } from '../../errors.ts';
import { parseOptions } from '../../options.ts';
import { resolvePath } from '../../paths.ts';
import type { Shell } from '../shell.ts';
import type { Builtin } from './builtin.ts';

async function enter(shell: Shell, folder: string): Promise<void> {
  const path = resolvePath(shell.cwd, folder);
  try {
    if (!(await shell.fs.stat(path)).isDirectory) throw systemError('ENOTDIR');
  } catch (error) {
    throw new Failure(`${folder}: ${reasonOf(error)}`);
  }
  shell.variables.set('OLDPWD', shell.cwd).attributes.add('x');
  shell.variables.set('PWD', path);
  shell.cwd = path;
}

async function dirs(call: Call, shell: Shell): Promise<void> {
  await call.print(`${[shell.cwd, ...shell.folderStack].join(' ')}\n`);
}

export const FOLDERS: Record<string, Builtin> = {
  async cd(call, shell) {
    const options = parseOptions(call.args, 'L P', { status: 2 });
    const [given, extra] = options.operands;
    if (extra !== undefined) throw new Failure('too many arguments');
    const variable = given === '-' ? 'OLDPWD' : 'HOME';
    const folder = given === undefined || given === '-' ? shell.variables.get(variable) : given;
    if (folder === undefined) throw new Failure(`${variable} not set`);
    await enter(shell, options.has('P') ? await shell.fs.realpath(call.path(folder)) : folder);
    if (given === '-') await call.print(`${shell.cwd}\n`);
  },
  async pwd(call) {
    const physical = parseOptions(call.args, 'L P', { status: 2 }).has('P');
    await call.print(`${physical ? await call.fs.realpath(call.cwd) : call.cwd}\n`);
  },
  async pushd(call, shell) {
    const folder = call.args[0] ?? shell.folderStack.shift();
    if (folder === undefined) throw new Failure('no other directory');
    await enter(shell, folder);
    shell.folderStack.unshift(call.cwd);
    await dirs(call, shell);
  },
  async popd(call, shell) {
    const folder = shell.folderStack.shift();
    if (folder === undefined) throw new Failure('directory stack empty');
    await enter(shell, folder);
    await dirs(call, shell);
  },
  dirs,
};
