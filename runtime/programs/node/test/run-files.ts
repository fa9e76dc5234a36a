import picomatch from 'picomatch/posix';
import type { ProgramRequest } from '../../../shell/index.ts';
import { decode, encode, NO_BYTES } from '../../../kernel/bytes.ts';
import type { Files } from '../../../files/files.ts';
import { nameOf } from '../../../files/paths.ts';
import type { Kernel } from '../../../kernel/kernel.ts';
import type { Exit } from '../../../kernel/protocol.ts';
import type { NodeOptions } from '../arguments.ts';
import type { FailureReport, TestEvent } from './events.ts';
import { elapsedSince, Report } from './report.ts';

type Sink = Pick<Report, 'add'>;

const SLOW_FILE_MS = 150;
const MAX_AT_ONCE = 4;

const JAVASCRIPT = /\.[cm]?js$/;
const TYPESCRIPT = /(?<!\.d)\.[cm]?ts$/;
const TEST_NAME = /^(test|test-.+|.+[._-]test)\.\w+$/;

/** `node --test`: each file runs in a process of its own, and reports here. This runs no code of the project's. */
export async function runTestFiles(
  options: NodeOptions,
  request: ProgramRequest,
  kernel: Kernel,
): Promise<number> {
  const { cwd, env, signal, onOutput } = request;
  const { flags, run } = options;
  // Gathered until the next pause, so that a thousand results do not make a thousand messages.
  let unprinted = { stdout: '', stderr: '' };
  const flush = (): void => {
    for (const stream of ['stdout', 'stderr'] as const)
      if (unprinted[stream]) onOutput(stream, encode(unprinted[stream]));
    unprinted = { stdout: '', stderr: '' };
  };
  const print = (stream: 'stdout' | 'stderr', text: string): void => {
    if (!unprinted.stdout && !unprinted.stderr) queueMicrotask(flush);
    unprinted[stream] += text;
  };

  try {
    const found = findTestFiles(kernel.files, cwd, run.kind === 'tests' ? run.paths : []);
    const [shard = 1, shards = 1] = flags['test-shard']?.at(-1)?.split('/').map(Number) ?? [];
    const report = new Report({
      flags,
      cwd,
      env,
      terminal: request.terminal !== undefined,
      files: kernel.files,
      print,
    });
    if (flags['experimental-test-coverage'])
      print('stderr', 'The embedded runtime does not measure coverage for node --test.\n');
    const chosen = found.filter((_, index) => index % shards === shard - 1);
    const most =
      Number(flags['test-concurrency']?.at(-1)) || (globalThis.navigator?.hardwareConcurrency ?? 1) - 1;
    await runOverlapping(chosen, Math.min(most, MAX_AT_ONCE), report, async (file, sink) => {
      if (!signal.aborted) await runFile(file, options, request, kernel, sink);
    });
    return report.finish() ? 0 : 1;
  } catch (error) {
    print('stderr', `${(error as Error).message}\n`);
    return 1;
  } finally {
    flush();
  }
}

/**
 * Most files end in a few milliseconds, and one warm worker then beats several cold ones. So the next file starts
 * early only beside slow ones. Each file's events are held back until those before it have ended.
 */
async function runOverlapping(
  files: string[],
  most: number,
  report: Sink,
  run: (file: string, sink: Sink) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<unknown>>();
  let reported: Promise<unknown> = Promise.resolve();
  for (const file of files) {
    let held: TestEvent[] | undefined = [];
    const sink: Sink = { add: (event) => (held ? void held.push(event) : report.add(event)) };
    const ended = run(file, sink).finally(() => running.delete(ended));
    running.add(ended);
    reported = reported.then(() => {
      for (const event of held ?? []) report.add(event);
      held = undefined;
      return ended;
    });
    let timer: ReturnType<typeof setTimeout> | undefined;
    const slow =
      running.size < most ? [new Promise((resolve) => (timer = setTimeout(resolve, SLOW_FILE_MS)))] : [];
    await Promise.race([...running, ...slow]).finally(() => clearTimeout(timer));
  }
  await reported;
}

async function runFile(
  file: string,
  options: NodeOptions,
  request: ProgramRequest,
  kernel: Kernel,
  report: Sink,
): Promise<void> {
  const started = performance.now();
  const text = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const partial = { stdout: '', stderr: '' };
  const seen = { results: 0, failures: 0 };

  function output(stream: 'stdout' | 'stderr' | 'message', bytes: Uint8Array): void {
    if (stream !== 'message') {
      const all = partial[stream] + text[stream].decode(bytes, { stream: true });
      const end = all.lastIndexOf('\n') + 1;
      partial[stream] = all.slice(end);
      if (end > 0) report.add({ type: `test:${stream}`, message: all.slice(0, end) });
      return;
    }
    for (const event of JSON.parse(decode(bytes)) as TestEvent[]) {
      if (event.type === 'test:pass' || event.type === 'test:fail') seen.results++;
      if (event.type === 'test:fail' && !event.todo) seen.failures++;
      report.add(event);
    }
  }

  const { cwd, env, signal } = request;
  const args = [...options.execArgv.filter((arg) => arg !== '--test'), file];
  const job = {
    args,
    cwd,
    env: { ...env, NODE_TEST_CONTEXT: 'child-v8' },
    stdin: { bytes: NO_BYTES, ended: true },
  };
  const child = kernel.spawn(
    { kind: 'node', messages: 'test-events', ...job },
    { output, input: async () => undefined },
  );
  const kill = (): void => child.send({ type: 'signal', signal: 'SIGKILL' });
  const limit = Number(options.flags['test-timeout']?.at(-1));
  const timer = limit > 0 ? setTimeout(kill, limit) : undefined;
  signal.addEventListener('abort', kill);
  const exit = await child.exited;
  signal.removeEventListener('abort', kill);
  clearTimeout(timer);

  for (const stream of ['stdout', 'stderr'] as const) if (partial[stream]) output(stream, encode('\n'));
  // The file stands as a test itself when it held none, or failed in a way that none of them shows.
  if (exit.code === 0 ? seen.results > 0 : seen.failures > 0 && !exit.signal) return;
  const failure = exit.code === 0 ? undefined : fileFailure(exit, limit);
  const result = {
    name: file,
    nesting: 0,
    testNumber: 0,
    duration: elapsedSince(started),
    location: `${file}:1:1`,
    failure,
  };
  report.add({ type: 'test:start', name: file, nesting: 0 });
  report.add({ type: failure ? 'test:fail' : 'test:pass', ...result });
}

function fileFailure({ code, signal }: Exit, limit: number): FailureReport {
  const timedOut = signal === 'SIGKILL' && limit > 0;
  const message = timedOut ? `test timed out after ${limit}ms` : 'test failed';
  const ending = timedOut
    ? []
    : [`exitCode: ${signal ? '~' : code}`, `signal: ${signal ? `'${signal}'` : '~'}`];
  const yaml = [...ending, `error: '${message}'`, "code: 'ERR_TEST_FAILURE'"];
  return { type: timedOut ? 'testTimeoutFailure' : 'testCodeFailure', message, text: `'${message}'`, yaml };
}

/** Node 20's rules, and the globs and TypeScript files of later versions. */
function findTestFiles(files: Files, cwd: string, given: string[]): string[] {
  const found = (given.length > 0 ? given : ['.']).flatMap((name) => {
    const pattern = name.replace(/^\.\//, '');
    const path = name.startsWith('/') ? name : `${cwd}/${pattern}`;
    const target = files.find(path);
    if (target) return target.inode.kind === 'folder' ? testsIn(files, target.path) : [target.path];

    const matches = picomatch(pattern);
    const matching = filesBelow(files, cwd).filter((file) =>
      matches(name.startsWith('/') ? file : file.slice(cwd.length + 1)),
    );
    if (matching.length === 0) throw new Error(`Could not find '${path}'`);
    return matching;
  });
  return [...new Set(found)].sort();
}

function filesBelow(files: Files, folder: string): string[] {
  return files.list(folder).flatMap(([name, kind]) => {
    if (kind !== 'folder') return `${folder}/${name}`;
    return name === 'node_modules' || name === '.git' ? [] : filesBelow(files, `${folder}/${name}`);
  });
}

function testsIn(files: Files, top: string): string[] {
  const inTestFolder = (path: string): boolean => path.includes('/test/', top.lastIndexOf('/'));
  const candidates = filesBelow(files, top).filter(
    (path) => inTestFolder(path) || TEST_NAME.test(nameOf(path)),
  );
  // Beside JavaScript tests, TypeScript ones are likely to be those tests' sources, or tests of types.
  const scripts = candidates.filter((path) => JAVASCRIPT.test(path));
  return scripts.length > 0 ? scripts : candidates.filter((path) => TYPESCRIPT.test(path));
}
