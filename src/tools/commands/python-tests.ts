import { quote } from '../../../common/shell-quote';
import { pythonCommandOf } from '../../harness/policy/shell/python';
import { stepsOf } from '../../harness/policy/shell/steps';
import type { ParsedCommand } from '../../harness/policy/shell/word';
import type { Workspace } from '../../harness/workspace';
import { testScriptsOf } from '../../harness/verify/test-scripts';

const pythonIn = ({ words }: ParsedCommand): string[] | undefined =>
  pythonCommandOf(words.map(({ text }) => text));

export function isPythonRunner(command: ParsedCommand): boolean {
  const [program, script, verb] = pythonIn(command) ?? [];
  return program === 'pytest' || program === 'unittest' || (script === 'manage.py' && verb === 'test');
}

/** The command that installs what a Python project's tests need. It downloads nothing that is there already. */
export async function installCommandFor(line: string, workspace: Workspace): Promise<string | undefined> {
  const { commands } = await testScriptsOf(line, workspace.sandbox.files, [...workspace.files.keys()]);
  const programs = commands.flatMap((command) => pythonIn(command)?.[0] ?? []);
  if (programs.length === 0 || workspace.sandbox.info.runtime !== 'embedded') return undefined;
  const words = commands.flatMap((command) => command.words.map(({ text }) => text));
  const tools = [
    ...(words.includes('pytest') || programs.includes('pytest') ? ['pytest'] : []),
    ...(programs.includes('coverage') ? ['coverage'] : []),
    ...(words.some((word) => /^--cov\b/.test(word)) ? ['pytest-cov'] : []),
  ];
  return [/^cd \S+ &&/.exec(line) ?? [], 'pip install --for-tests', tools].flat().join(' ');
}

/** A lone pytest or unittest command, for these test files or else for the tests whose names have `filter`. */
export function filteredPythonCommand(line: string, filter: string, files: string[]): string | undefined {
  const [step, another] = stepsOf(line);
  if (step?.kind !== 'command' || another || !isPythonRunner(step.command)) return undefined;
  const [program, ...args] = pythonIn(step.command) ?? [];
  const chosen = filter.includes('::') ? [filter] : files;
  if (chosen.length === 0 || program === 'python') return `${line} -k ${quote(filter)}`;
  const env = step.command.env.map(({ text }) => text.replace(/(?<==).*/s, quote));
  // The command's own folders give way to the chosen files.
  const kept = args.filter(
    (arg, index) => /^-/.test(arg) || /^(-[kmpcoW]|--[\w-]+)$/.test(args[index - 1] ?? ''),
  );
  const words = program === 'pytest' ? [...kept, ...chosen] : chosen;
  return [...env, `python -m ${program}`, ...words.map(quote)].join(' ');
}
