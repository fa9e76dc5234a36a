import type * as Events from 'node:events';
import type * as Timers from 'node:timers';
import { concat } from '../../../../common/bytes.ts';
import type { Program } from '../program.ts';
import { type GoLaunch, type GoProgram, startGo } from './go.ts';

const FOREVER_MS = 2 ** 31 - 1;

/**
 * The `child_process` that esbuild-wasm gets. It would start its service as a second Node, and a new one for every
 * synchronous call. Here the same service runs inside this process, and stays warm.
 */
export function esbuildProcesses(program: Program, folder: string): unknown {
  const { EventEmitter } = program.builtin<typeof Events>('events');
  const timers = program.builtin<typeof Timers>('internal/timers');
  let module: WebAssembly.Module | undefined;

  function start(args: string[], launch: Omit<GoLaunch, 'module' | 'support' | 'args'>): GoProgram {
    module ??= new WebAssembly.Module(program.kernel.files.read(`${folder}/esbuild.wasm`) as BufferSource);
    // The service's pings only find out whether its parent has died.
    const flags = args.filter((arg) => arg.startsWith('--service='));
    return startGo(program, { ...launch, module, support: `${folder}/wasm_exec.js`, args: flags });
  }

  function spawn(_node: string, args: string[], { cwd }: { cwd: string }): unknown {
    const stdout = Object.assign(new EventEmitter(), { destroy: () => stdout.emit('end') });
    const output: Uint8Array[] = [];
    const alive = timers.setInterval(() => {}, FOREVER_MS);
    let isDue = false;
    function runSoon(): void {
      if (isDue) return;
      isDue = true;
      timers.setImmediate(() => {
        isDue = false;
        service.run();
        for (const bytes of output.splice(0)) stdout.emit('data', bytes);
      });
    }
    const service = start(args, {
      cwd,
      onOutput: (bytes) => output.push(bytes),
      onExit: () => timers.setImmediate(stdout.destroy),
      onWake: runSoon,
    });
    const stdin = Object.assign(new EventEmitter(), {
      write(bytes: Uint8Array) {
        service.write(bytes);
        runSoon();
      },
      destroy: service.stop,
    });
    return Object.assign(new EventEmitter(), {
      stdin,
      stdout,
      ref: () => alive.ref(),
      unref: () => alive.unref(),
      kill: () => timers.clearInterval(alive),
    });
  }

  let warm: { service: GoProgram; greeting: Uint8Array } | undefined;
  const replies: Uint8Array[] = [];

  function execFileSync(
    _node: string,
    args: string[],
    given: { cwd: string; input: Uint8Array },
  ): Uint8Array {
    if (!warm) {
      const service = start(args, {
        cwd: given.cwd,
        onOutput: (bytes) => replies.push(bytes),
        onExit: () => (warm = undefined),
        onWake() {},
      });
      service.run();
      warm = { service, greeting: concat(replies.splice(0)) };
    }
    const { service, greeting } = warm;
    service.write(given.input);
    service.run();
    // Each caller believes that it has started a new service, which would first say its version.
    return concat([greeting, ...replies.splice(0)]);
  }

  return { spawn, execFileSync };
}
