import { path } from '../builtins/path.ts';
import type { Context, Exports } from './context.ts';
import type { Result } from './execute.ts';
import { type PrettyFormat, showDifference } from './snapshots.ts';

export interface FileResult {
  file: string;
  results: Result[];
  /** Those that belong to no test: the file would not load, or a hook failed. */
  errors: unknown[];
  snapshotsWritten: number;
}

const MARKS = { passed: '✓', failed: '✕', skipped: '○ skipped', todo: '✎ todo' };

export const hasFailed = ({ results, errors }: FileResult): boolean =>
  errors.length > 0 || results.some(({ status }) => status === 'failed');

/** The message, the difference if the message lacks it, and the project's own lines of the stack. */
export function describeError(
  { fs, util }: Context,
  pretty: PrettyFormat,
  root: string,
  error: unknown,
): string {
  if (typeof error !== 'object' || !error || !('message' in error)) return `thrown: ${util.inspect(error)}`;
  const { name, message, stack, actual, expected, showDiff, diff } = error as Exports;
  const show = (value: unknown): string =>
    typeof value === 'string'
      ? value
      : pretty.format(value, { printBasicPrototype: false, plugins: Object.values(pretty.plugins) });
  const lineAt = (file: string, line?: string): string | undefined =>
    fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n')[Number(line) - 1]?.trim() : undefined;
  const frames = Array.from(String(stack).matchAll(/^ +at .*?(\/[^()\n]*):(\d+):\d+\)?$/gm)).filter(
    ([, file = '', line]) => !file.includes('/node_modules/') && lineAt(file, line),
  );
  const places = frames.map(([, file = '', line]) => `at ${path.relative(root, file)}:${line}`);
  const [, file, line] = frames[0] ?? [];
  const source = file && `> ${line} | ${lineAt(file, line)}`;
  const difference =
    diff ??
    (showDiff !== false &&
      (actual !== undefined || expected !== undefined) &&
      showDifference(show(expected), show(actual)));
  const heading = 'matcherResult' in error ? message : `${name}: ${message}`;
  return [heading, difference, source, [...new Set(places)].join('\n')].filter(Boolean).join('\n\n');
}

export function describeFile(
  result: FileResult,
  root: string,
  verbose: boolean,
  describe: (error: unknown) => string,
): string {
  const failure = (title: string, errors: unknown[]): string[] =>
    errors.length === 0
      ? []
      : ['', `  ● ${title}`, ...errors.map((error) => `\n${describe(error)}`.replace(/^(?=.)/gm, '    '))];
  const lines = [
    `${hasFailed(result) ? 'FAIL' : 'PASS'} ${path.relative(root, result.file)}`,
    ...(verbose ? result.results.map(({ status, names }) => `  ${MARKS[status]} ${names.join(' › ')}`) : []),
    ...result.results.flatMap(({ names, errors }) => failure(names.join(' › '), errors)),
    ...failure('Test suite failed to run', result.errors),
  ];
  return `${lines.join('\n')}\n${hasFailed(result) ? '\n' : ''}`;
}

/** The closing lines, as the real runner words them. */
export function summarize(files: FileResult[]): string {
  function tally(statuses: string[]): string {
    const order = ['failed', 'passed', 'skipped', 'todo'];
    const parts = order.flatMap((wanted) =>
      statuses.includes(wanted) ? `${statuses.filter((status) => status === wanted).length} ${wanted}` : [],
    );
    return `${parts.join(' | ') || 'no tests'} (${statuses.length})`;
  }
  const [suites, tests] = [
    tally(files.map((file) => (hasFailed(file) ? 'failed' : 'passed'))),
    tally(files.flatMap(({ results }) => results.map(({ status }) => status))),
  ];
  const written = files.reduce((sum, file) => sum + file.snapshotsWritten, 0);
  return `\n Test Files  ${suites}\n      Tests  ${tests}\n${written > 0 ? `  Snapshots  ${written} written\n` : ''}`;
}

/** The core of the JSON report that Vitest gives. */
export function toJson(files: FileResult[], describe: (error: unknown) => string): string {
  const count = (wanted?: string): number =>
    files.flatMap(({ results }) => results).filter(({ status }) => status === (wanted ?? status)).length;
  return JSON.stringify({
    success: !files.some(hasFailed),
    ...{
      numTotalTests: count(),
      numPassedTests: count('passed'),
      numFailedTests: count('failed'),
      numPendingTests: count('skipped'),
      numTodoTests: count('todo'),
    },
    testResults: files.map((file) => ({
      name: file.file,
      status: hasFailed(file) ? 'failed' : 'passed',
      message: file.errors.map(describe).join('\n'),
      assertionResults: file.results.map(({ names, status, errors }) => ({
        ...{ ancestorTitles: names.slice(0, -1), title: names.at(-1), fullName: names.join(' ') },
        status,
        failureMessages: errors.map(describe),
      })),
    })),
  });
}
