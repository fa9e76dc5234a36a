import { quote } from '../../../common/shell-quote';
import { runsExactly } from '../../harness/policy';
import { stepsOf } from '../../harness/policy/shell/steps';
import { isOption, programOf, type ParsedCommand } from '../../harness/policy/shell/word';
import { isCode, isTestFile } from '../../harness/verify/file-kinds';
import { testScriptsOf } from '../../harness/verify/test-scripts';
import type { Workspace } from '../../harness/workspace';
import { filteredPythonCommand, isPythonRunner } from './python-tests';

/** Each runner's option for choosing tests by name. */
const NAME_OPTIONS = new Map([
  ['node', '--test-name-pattern'],
  ['tsx', '--test-name-pattern'],
  ['vitest', '--testNamePattern'],
  ['jest', '--testNamePattern'],
  ['mocha', '--grep'],
]);
const RUNNERS = /^(vitest|jest|mocha|tape|tap|ava)$/;
const TEST_SCRIPT = /^(?!(start|dev|serve)\b)(.*[:_-])?(t|tests?|spec|e2e|check|verify|ci|coverage)([:_-]|$)/;

function isRunner({ words }: ParsedCommand): boolean {
  return (
    RUNNERS.test(programOf(words)) ||
    (/^(node|tsx)$/.test(programOf(words)) && words.some(({ text }) => text === '--test'))
  );
}

/** Tests often listen on a port for a while, and are no server for that. */
export function looksLikeTests(line: string): boolean {
  return stepsOf(line).some((step) => {
    if (step.kind !== 'command') return false;
    const program = programOf(step.command.words);
    const operands = step.command.words.slice(1).flatMap((word) => (isOption(word) ? [] : [word.text]));
    if (/^(npm|pnpm|yarn)$/.test(program)) return operands.some((each) => TEST_SCRIPT.test(each));
    const file = /^(node|tsx|sh|bash)$/.test(program) ? operands[0] : step.command.words[0]?.text;
    return (
      isRunner(step.command) ||
      isPythonRunner(step.command) ||
      (!!file && isTestFile(file) && !/server/i.test(file))
    );
  });
}

/** Whether a line is the project's test command, and whether a filter such as `| tail` hides its exit code. */
export async function asTestRun(line: string, workspace: Workspace): Promise<'plain' | 'piped' | undefined> {
  const { tests } = await workspace.project();
  if (!tests.runnable || !runsExactly(line, tests.command, true)) return undefined;
  return runsExactly(line, tests.command) ? 'plain' : 'piped';
}

/** The command for the test files whose paths have `filter`, or else for the tests whose names have it. */
export async function filteredCommand(
  command: string,
  filter: string,
  workspace: Workspace,
): Promise<string> {
  const paths = [...workspace.files].flatMap(([path, { kind }]) => (kind === 'file' ? [path] : []));
  const part = filter.replace(/^(\.|\/workspace)\//, '');
  const files = paths.filter((path) => isTestFile(path) && isCode(path) && path.includes(part));
  const python = filteredPythonCommand(
    command,
    filter,
    files.filter((path) => !/(conftest|__init__)\.py$/.test(path)),
  );
  if (python) return python;
  const runners = (await testScriptsOf(command, workspace.sandbox.files, paths)).commands.filter(isRunner);
  const [runner] = runners;
  const program = runner && programOf(runner.words);
  const option = program && NAME_OPTIONS.get(program);
  const isNested = paths.some((path) => path.endsWith('/package.json')) && runners.length > 1;
  if (!runner || !option || isNested)
    throw new Error(
      `No tests were run: \`${command}\` cannot be filtered here. Leave the filter out, or use bash.`,
    );

  const [, ...words] = runner.words.map(({ text, kind }) => (kind === 'literal' ? quote(text) : text));
  const start = [...runner.env.map(({ text }) => text.replace(/(?<==).*/s, quote)), binaryOf(program)];
  if (files.length === 0) return [...start, ...placed(words, `${option}=${quote(filter)}`)].join(' ');
  // The script's own test files give way to the chosen ones. A setup file after an option stays.
  const kept = words.filter(
    (word, index) =>
      words[index - 1]?.match(/^-(?!-test$)[^=]*$/) ||
      !/[*/]|^(tests?|spec)$|\.[cm]?[jt]sx?'?$/.test(word) ||
      word.startsWith('-'),
  );
  return [...start, ...kept, ...files.map(quote)].join(' ');
}

const binaryOf = (program: string): string => (program === 'node' ? program : `npx ${program}`);

/** Node takes no option after a file, and Vitest none before `run`. */
function placed(words: string[], option: string): string[] {
  const after = words.indexOf('--test') + 1 || words.length;
  return words.toSpliced(after, 0, option);
}
