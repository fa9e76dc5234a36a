import type { Files } from '../../files/files.ts';
import { encode } from '../../kernel/bytes.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { killedBy, SIGNALS, type Exit, type PythonJob } from '../../kernel/protocol.ts';
import type { Interpreter } from './interpreter.ts';
import { EXECUTABLE } from './layout.ts';
import { Scheduler } from './scheduler.ts';
import type { System } from './system/system.ts';
import { descriptorCalls } from './system/descriptor-calls.ts';
import { Descriptors } from './system/descriptors.ts';
import { fileCalls } from './system/file-calls.ts';
import { INHERITED, takeOver } from './system/inherited.ts';
import { Paths } from './system/paths.ts';
import { CANNOT_WAIT, requests } from './system/requests.ts';
import { socketCalls } from './system/socket-calls.ts';
import { StandardInput, StandardOutput } from './system/streams.ts';
import { timeCalls } from './system/time-calls.ts';

const SEGMENTATION_FAULT = 139;

/** Thrown through the interpreter's frames, to leave them at once. */
class Exited {
  readonly exit: Exit;

  constructor(exit: Exit) {
    this.exit = exit;
  }
}

/** Runs CPython's own `main`, so its options, tracebacks, prompt and exit codes are the real ones. */
export async function runProcess(
  job: PythonJob,
  kernel: Kernel,
  interpreter: Interpreter,
  installation: Files,
): Promise<Exit> {
  const { c, memory, emscripten } = interpreter;
  const explained = new Set<string>();
  const explain = (line: string): void => {
    if (!explained.has(line)) kernel.output('stderr', encode(`python: ${line}\n`));
    explained.add(line);
  };
  let onThrow!: (error: unknown) => void;
  const thrown = new Promise<never>((_, reject) => (onThrow = reject));
  const scheduler = new Scheduler(c, memory, { onThrow, cannotWait: () => explain(CANNOT_WAIT) });
  const descriptors = new Descriptors();
  const paths = new Paths(job.cwd, kernel.files, installation, descriptors);
  const system: System = { job, kernel, interpreter, memory, scheduler, descriptors, paths, explain };

  const stdin = new StandardInput(system);
  for (const channel of [stdin, new StandardOutput(system, 'stdout'), new StandardOutput(system, 'stderr')])
    descriptors.add(channel);

  const leave = (exit: Exit): never => {
    throw new Exited(exit);
  };
  interpreter.scheduler = scheduler;
  interpreter.calls = {
    ...fileCalls(system),
    ...descriptorCalls(system),
    ...socketCalls(system),
    ...timeCalls(system),
    ...requests(system),
    exit(code) {
      c.fflush(0);
      leave({ code: code & 255 });
    },
    proc_exit: (code) => leave({ code: code & 255 }),
    _abort_js: () => leave(killedBy('SIGABRT')),
  };
  const located = (given: string): [Files, string] => {
    const { files, path } = paths.resolve(given);
    return [files, files.existing(path).path];
  };
  emscripten.FS.lookupPath = located;
  emscripten.FS.readFile = (given) => located(given)[0].read(located(given)[1]);

  kernel.onEvent((event) => {
    if (event.type !== 'signal') return;
    if (event.signal === 'SIGKILL') onThrow(new Exited(killedBy('SIGKILL')));
    else scheduler.signal(SIGNALS[event.signal] ?? 0);
  });

  const { [INHERITED]: inherited, ...env } = job.env;
  c.clearenv();
  for (const [name, value] of Object.entries(env))
    c.setenv(memory.allocateText(name), memory.allocateText(value), 1);
  const argv = [EXECUTABLE, ...job.args].map(memory.allocateText);

  let exit: Exit;
  try {
    if (inherited) await takeOver(system, inherited);
    const main = scheduler.enter(c.Py_BytesMain, argv.length, memory.allocateInts([...argv, 0]));
    exit = { code: (await Promise.race([main, thrown])) & 255 };
    c.fflush(0);
  } catch (error) {
    if (!(error instanceof Exited)) explain(crashReport(error));
    exit = error instanceof Exited ? error.exit : { code: SEGMENTATION_FAULT };
  }
  scheduler.stop();
  return { ...exit, readInput: stdin.wasRead };
}

function crashReport(error: unknown): string {
  return error instanceof RangeError && /stack/i.test(error.message)
    ? "the program ran out of the browser's stack. It recurses too deeply through functions that are written in C."
    : `the interpreter crashed: ${String(error)}`;
}
