import { untilAborted } from '../../model/waiting';
import type { FileChange, Sandbox } from '../../sandbox/sandbox';
import { asFiles } from '../../sandbox/nodes';
import type { Task } from './tasks';

const SECONDS = 30;

/** Loaded before the agent's code, which could otherwise turn every assertion into one that holds. */
const SEAL = "import assert from 'node:assert/strict';\nObject.freeze(assert);\n";

export interface Verdict {
  passed: boolean;
  failures: string[];
}

/** Runs the task's own tests, and its hidden ones, on the files that a run left. The sandbox is emptied first. */
export async function judge(
  task: Task,
  left: FileChange[],
  sandbox: Sandbox,
  signal: AbortSignal,
  seconds = SECONDS,
): Promise<Verdict> {
  const own = Object.entries({ ...task.files, 'test/hidden.test.js': task.hiddenTests }).filter(([path]) =>
    isJudges(path),
  );
  const tests = own.filter(([path]) => path.endsWith('.test.js'));
  const sealed = tests.map(([path, text]) => [path, `import './seal.js';\n${text}`]);
  await sandbox.files.reset([
    ...left.filter(({ path }) => !isJudges(path)),
    ...asFiles({ ...Object.fromEntries([...own, ...sealed]), 'test/seal.js': SEAL }),
  ]);

  let output = '';
  const decoder = new TextDecoder();
  const process = await sandbox.spawn(
    `node --test --test-reporter=tap ${tests.map(([path]) => path).join(' ')}`,
    {
      onOutput: (_, bytes) => (output += decoder.decode(bytes, { stream: true })),
    },
  );
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  const exitCode = await untilAborted(process.wait(), deadline).catch(() => process.kill());
  signal.throwIfAborted();
  if (exitCode === undefined)
    return { passed: false, failures: [`The tests ran for over ${seconds} seconds.`] };

  // The count matters: a program that exits with 0 before any test has run fails none of them.
  const expected = tests.flatMap(([, text]) => text.match(/^test\(/gm) ?? []).length;
  // The runner's closing figures are comments, and so is whatever the code prints. Its `ok` lines are its own.
  const passes = output.match(/^ok \d+ - (?!.*\.test\.js$)/gm) ?? [];
  if (exitCode === 0 && passes.length === expected) return { passed: true, failures: [] };
  const failed = [...output.matchAll(/^not ok \d+ - (.*)/gm)].map(([, name = '']) =>
    name.endsWith('.test.js') ? `${name.split('/').at(-1)} did not load` : name,
  );
  return { passed: false, failures: failed.length > 0 ? failed : ['Not every test ran.'] };
}

function isJudges(path: string): boolean {
  return /^(test|package\.json)(\/|$)/.test(path);
}
