/** The supervisor: it owns the files and starts the workers. It runs nobody else's code, and is never killed. */
import { connect, type Link } from '../../../common/rpc.ts';
import { BlockingServer } from '../blocking-channel.ts';
import type { ClientApi, FrameApi, PageApi, ScriptGraph } from '../protocol.ts';
import { withImports } from '../script-graph.ts';
import { serveClient } from './client.ts';
import { Loopback } from './loopback.ts';
import { Pool } from './pool.ts';
import { Processes } from './processes.ts';
import { Scripts } from './scripts.ts';
import { publishVersions } from './versions.ts';
import { Workspace } from './workspace.ts';

function supervise(port: MessagePort): void {
  const clients = new Set<Link<ClientApi>>();
  const loopback = new Loopback((open) => clients.forEach(({ tell }) => tell.portsChanged(open)));
  const workspace = new Workspace(() => clients.forEach(({ tell }) => tell.filesChanged()));
  const { volume } = workspace;
  const blocking = crossOriginIsolated ? new BlockingServer() : undefined;
  if (blocking) publishVersions(volume, blocking.signals);
  let scripts: Scripts;
  let processes: Processes;

  async function boot(graph: ScriptGraph): Promise<{ isolated: boolean }> {
    scripts = new Scripts(graph, page.peer);
    const { starter = '', ...sources } = await scripts.get(withImports(graph, ['starter', 'worker']));
    const url = URL.createObjectURL(new Blob([starter], { type: 'text/javascript' }));
    const pool = new Pool({ url, start: { graph, sources }, volume, scripts, blocking });
    const isolated = blocking !== undefined;
    processes = new Processes({ pool, loopback, scripts, volume, isolated });
    // If this fails, so will the first program, which then says why.
    pool.warm('node').catch(() => {});
    await pool.warm('shell');
    return { isolated };
  }

  const page = connect<PageApi>(port, {
    boot,
    addClient: (client) => void clients.add(serveClient(client, { workspace, processes, loopback, scripts })),
  } satisfies FrameApi);
}

// Programs meet thousands of missing files, and no one reads the supervisor's part of the stack.
Error.stackTraceLimit = 0;
self.addEventListener('message', ({ ports: [port] }) => port && supervise(port), { once: true });
