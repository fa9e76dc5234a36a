import { runShell } from '../../runtime/shell/index.ts';
import { memoryRuntime } from '../unit/shell/memory-runtime.ts';

/**
 * The real shell on files in memory, with a stand-in for servers: `node NAME PORT` holds that port until it is
 * ended, and curl gets NAME from it. `node NAME` only keeps running.
 */
export async function servedShell(files = {}) {
  const servers = new Map();
  const runtime = await memoryRuntime(files);
  const shell = { onPorts() {}, spawn };
  const report = () => shell.onPorts([...servers.keys()].map((port) => ({ port })));

  async function request(port) {
    if (!servers.has(port)) throw new Error('refused');
    return { status: 200, headers: [], body: Buffer.from(`${servers.get(port)}\n`) };
  }

  async function spawn(command, options) {
    async function runNode({ argv: [, name, given], onOutput, onPort, signal }) {
      const port = Number(given);
      if (servers.has(port)) return (onOutput('stderr', Buffer.from('EADDRINUSE\n')), 1);
      if (port) {
        servers.set(port, name);
        report();
        options.onListen?.(port);
        onPort(port, true);
        onOutput('stdout', Buffer.from(`${name} is up\n`));
      }
      if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
      servers.delete(port);
      report();
      return 0;
    }
    const killing = new AbortController();
    const exit = runShell(command, { ...runtime, ...options, runNode, request, signal: killing.signal });
    return { wait: () => exit, kill: async () => killing.abort() };
  }
  return shell;
}
