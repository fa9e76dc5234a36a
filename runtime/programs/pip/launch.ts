import type { ShellRuntime } from '../../shell/host.ts';

// The little that every shell has to know of pip. The rest is loaded when it is used.

const MODULES = new Map([
  ['pip', 'pip'],
  ['venv', 'virtualenv'],
  ['virtualenv', 'virtualenv'],
  ['uv', 'uv'],
  ['ensurepip', 'true'],
]);

/** `python -m pip …` is the shell's own pip. Undefined for any other command. */
export function asShellTool([program = '', ...args]: string[]): string[] | undefined {
  if (!/(^|\/)python(3(\.\d+)?)?$/.test(program)) return undefined;
  const at = args.findIndex((arg) => !/^-[uBIEsq]+$/.test(arg));
  const tool = args[at] === '-m' ? MODULES.get(args[at + 1] ?? '') : undefined;
  return tool === undefined ? undefined : [`/usr/bin/${tool}`, ...args.slice(at + 2)];
}

/** An environment is neither copied from the user's machine nor stored, so a command that names one makes it. */
export async function provideVenv({ fs, runNative }: ShellRuntime, path: string): Promise<void> {
  const folder = /^(.*\/(?:\.?venv[\w.-]*|env))\/bin\/[^/]+$/.exec(path)?.[1];
  if (folder && !runNative) await (await import('./venv.ts')).restoreVenv(fs, folder);
}
