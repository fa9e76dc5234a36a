import { encode } from '../../../kernel/bytes.ts';
import type { Kernel, Network } from '../../../kernel/kernel.ts';
import { killedBy, type ChildJob, type Exit, type ShellJob } from '../../../kernel/protocol.ts';
import { unavailable } from '../errors.ts';
import { startProcess, type Engine } from '../launch.ts';
import { ASYNC_HELPERS, createAsyncHelpers } from './async-helpers.ts';
import { createBlockingWorld } from './world.ts';

export interface Caller {
  engine: Engine;
  files: Kernel['files'];
  denyRules: Kernel['denyRules'];
  pid: number;
  output: Kernel['output'];
  /** By `performance.now()`. It is checked between callbacks, so it cannot stop a busy loop. */
  deadline: number;
}

const MAX_NESTED = 16;

/** Runs a child inside its caller, and returns when it has ended. What the child starts runs the same way. */
export function runToEnd(job: ChildJob, caller: Caller): Exit & { late?: boolean } {
  const { engine, files, denyRules, output, deadline } = caller;
  const { world, faults, run } = createBlockingWorld(engine.chunks.world);
  const fail = (reason: string): Exit => {
    output('stderr', encode(`${reason}\n`));
    return { code: 1 };
  };
  if (engine.realm.depth > MAX_NESTED)
    return fail(`Synchronous child processes can nest only ${MAX_NESTED} deep here.`);
  if (job.kind === 'python')
    return fail(unavailable('Running Python within execSync or spawnSync (exec and spawn can)').message);

  const pid = caller.pid + 1000;
  let lastPid = pid;
  const noNetwork = (): Promise<never> =>
    world.Promise.reject(unavailable('Using a port from within execSync or spawnSync (exec and spawn can)'));
  const network: Network = { listen: noNetwork, connect: noNetwork, request: noNetwork, unlisten() {} };
  const kernel: Kernel = {
    ...{ pid, files, denyRules, output, network, exit() {}, traps() {}, onEvent() {} },
    newPid: () => ++lastPid,
    kill: () => false,
    input: () => world.Promise.resolve(undefined),
    spawn: (child, streams) => ({
      exited: world.Promise.resolve().then(() => runToEnd(child, { ...caller, pid, output: streams.output })),
      send() {},
    }),
  };

  let exit: Exit | undefined;
  const restore = engine.realm.enter();
  try {
    Object.defineProperty(globalThis, ASYNC_HELPERS, {
      value: createAsyncHelpers(world.Promise),
      configurable: true,
    });
    Object.assign(WebAssembly, promptWebAssembly(world.Promise));
    const exited =
      job.kind === 'node'
        ? startProcess(job, kernel, { ...engine, world, faults, blocking: true })
        : engine.chunks
            .instance(world)
            .require<{ runShellJob(job: ShellJob, kernel: Kernel, host: object): Promise<Exit> }>('shell')
            .runShellJob(job, kernel, {});
    exited.then(
      (outcome) => (exit = outcome),
      (error: Error) => (exit = fail(`The sandbox failed: ${error.message}`)),
    );
    if (run(() => exit !== undefined, deadline) === 'late') return { ...killedBy('SIGTERM'), late: true };
    return (
      exit ??
      fail(unavailable('Waiting for the browser within execSync or spawnSync (exec and spawn can)').message)
    );
  } finally {
    restore();
  }
}

/** WebAssembly's promises, kept through its synchronous constructors. */
function promptWebAssembly(Promise: PromiseConstructor): object {
  const compile = (bytes: BufferSource): Promise<WebAssembly.Module> =>
    Promise.resolve().then(() => new WebAssembly.Module(bytes));
  function instantiate(
    source: BufferSource | WebAssembly.Module,
    imports?: WebAssembly.Imports,
  ): Promise<unknown> {
    if (source instanceof WebAssembly.Module)
      return Promise.resolve().then(() => new WebAssembly.Instance(source, imports));
    return compile(source as BufferSource).then((module) => ({
      module,
      instance: new WebAssembly.Instance(module, imports),
    }));
  }
  return { compile, instantiate };
}
