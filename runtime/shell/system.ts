import { PYTHON_SCRIPTS } from '../../common/python-paths.ts';
import { WORKSPACE } from '../contract.ts';
import { Call, type Setting, type System, type Tool } from './call.ts';
import { Failure, Killed, reasonOf, systemError } from './errors.ts';
import { orMissing } from './files.ts';
import type { ShellRuntime } from './host.ts';
import { BUILTINS } from './language/builtins/index.ts';
import { bash, createShell } from './language/interpreter.ts';
import { Help } from './options.ts';
import { baseName, folderOf, joinPath, resolvePath } from './paths.ts';
import { refuses } from './permission.ts';
import { Processes } from './processes.ts';
import { ranNatively } from './programs.ts';
import { decode, looksBinary } from './text.ts';
import { adviceFor } from '../programs/coreutils/absent.ts';
import { TOOLS } from '../programs/coreutils/index.ts';
import { asShellTool, provideVenv } from '../programs/pip/launch.ts';

/** The tools are not files, but answer to a path in any of these folders. */
const TOOL_FOLDERS = ['/usr/bin', '/bin', '/usr/local/bin'];

export const DEFAULT_ENV = {
  HOME: '/home/user',
  LANG: 'C.UTF-8',
  // Project binaries come last, so that a package cannot pass itself off as `ls`.
  PATH: [...TOOL_FOLDERS, PYTHON_SCRIPTS, `${WORKSPACE}/node_modules/.bin`].join(':'),
  SHELL: '/bin/bash',
  USER: 'user',
};

/** A builtin that is a program too, so that xargs and `find -exec` can run it. */
function asProgram(name: string): [string, Tool] {
  return [name, async (call) => BUILTINS.get(name)?.(call, createShell(call.system, call), new Map())];
}

export const PROGRAMS: ReadonlyMap<string, Tool> = new Map([
  ...Object.entries({ ...TOOLS, bash, sh: bash }),
  ...['echo', 'printf', 'test', '[', 'true', 'false', 'pwd', 'kill'].map(asProgram),
]);

const toolAt = (path: string): Tool | undefined =>
  TOOL_FOLDERS.includes(folderOf(path)) ? PROGRAMS.get(baseName(path)) : undefined;

/** Starts the interpreter that the file's first line names, or else a shell. */
async function runFile(call: Call, file: string): Promise<void> {
  const path = call.path(file);
  await provideVenv(call.system.runtime, path);
  const isProjectBinary = folderOf(path).endsWith('/node_modules/.bin');
  if (isProjectBinary && (await ranNatively(call, path))) return;
  if (isProjectBinary && typeof SharedArrayBuffer === 'undefined')
    await (await import('../programs/npm/substitutes/binaries.ts')).fetchBeforeRunning(call, path);
  let bytes: Uint8Array;
  try {
    const stat = await call.fs.stat(path);
    if (stat.isDirectory) throw systemError('EISDIR');
    // Files that came from Windows have no such bit.
    if (!(stat.mode & 0o111) && !isProjectBinary) throw systemError('EACCES');
    bytes = await call.fs.readFileBuffer(path);
  } catch (error) {
    throw new Failure(reasonOf(error), (await orMissing(call.fs.stat(path))) ? 126 : 127);
  }
  const shebang = /^\ufeff?#!\s*(\S.*)/.exec(decode(bytes.subarray(0, 256)))?.[1];
  if (!shebang && looksBinary(bytes))
    return (await import('../programs/npm/substitutes/binaries.ts')).runNativeBinary(call, path);
  const interpreter = shebang?.trim().split(/\s+/) ?? ['bash'];
  call.status = await call.system.processes.asSubshell(() =>
    call.spawn([...interpreter, file, ...call.args]),
  );
}

/** The one door through which every program starts, whoever asks for it. */
export function createSystem(runtime: ShellRuntime): System {
  const system: System = { runtime, processes: new Processes(runtime), locate, spawn };

  async function locate(
    name: string,
    { cwd, env }: Pick<Setting, 'cwd' | 'env'>,
  ): Promise<string | undefined> {
    const folders = name.includes('/')
      ? ['']
      : (env.PATH ?? DEFAULT_ENV.PATH).split(':').map((folder) => folder || '.');
    for (const candidate of folders.map((folder) => joinPath(folder, name))) {
      const path = resolvePath(cwd, candidate);
      if (toolAt(path) || (await orMissing(runtime.fs.stat(path)))?.isFile) return candidate;
    }
    return undefined;
  }

  async function spawn(argv: string[], setting: Setting): Promise<number> {
    const own = asShellTool(argv);
    if (own) return (await refuses(runtime, argv, setting)) ? 126 : spawn(own, setting);
    const [name = '', ...args] = argv;
    const found = await locate(name, setting);
    const tool = found === undefined ? undefined : toolAt(resolvePath(setting.cwd, found));
    const call = new Call(
      tool ? baseName(name) : `${setting.label ?? 'bash'}: ${name}`,
      args,
      system,
      setting,
    );
    try {
      await call.yieldToEventLoop();
      if (await refuses(runtime, argv, setting)) return 126;
      const advice = adviceFor(TOOL_FOLDERS.includes(folderOf(name)) ? baseName(name) : name);
      if (tool) await tool(call);
      else if (found !== undefined || (name.includes('/') && !advice)) await runFile(call, found ?? name);
      else throw new Failure(`command not found${advice ? `\n${advice}` : ''}`, 127);
    } catch (error) {
      if (error instanceof Killed) return error.status;
      if (error instanceof Help) await call.print(`${call.name}: ${error.message}\n`);
      else await orMissing(call.complain(reasonOf(error), error instanceof Failure ? error.status : 1));
    }
    return call.status;
  }

  return system;
}
