/** A worker runs one job at a time, on its own copy of the files. */
import type { SandboxHost } from '../../contract.ts';
import { FileSystem } from '../../files/file-system.ts';
import { Volume } from '../../files/volume.ts';
import type { ChildStreams, Connection, Kernel } from '../kernel.ts';
import type { Job, JobContext, JobEvent, Packet, SystemCalls, WorkerApi } from '../protocol.ts';
import { connect } from '../../../common/rpc.ts';
import type { Chunks } from './chunks.ts';
import { batchedOutput } from './output.ts';

export function serve(port: MessagePort, chunks: Chunks): void {
  const volume = new Volume();
  const files = new FileSystem(volume, (write) => system.tell.write(write));
  const output = batchedOutput((stream, bytes) => system.tell.output(stream, bytes));
  const children = new Map<number, ChildStreams>();
  const listeners = new Map<number, (connection: Connection) => void>();
  const connections = new Map<number, Connection>();
  let nextId = 1;
  let earlyEvents: JobEvent[] = [];
  let onEvent: ((event: JobEvent) => void) | undefined;

  function open(socket: number): Connection {
    const send = (packet: Packet): void => {
      if (packet === 'close') connections.delete(socket);
      system.tell.packet(socket, packet);
    };
    const connection = { send };
    connections.set(socket, connection);
    return connection;
  }

  const kernel: Omit<Kernel, 'pid'> = {
    files,
    output: output.write,
    input: () => system.peer.input(),
    traps: (signals) => system.tell.traps(signals),
    exit(exit) {
      output.flush();
      system.tell.exit(exit);
    },
    onEvent(listener) {
      onEvent = listener;
      for (const event of earlyEvents.splice(0)) listener(event);
    },
    spawn(job, streams) {
      const id = nextId++;
      children.set(id, streams);
      output.flush();
      return {
        exited: system.peer.runChild(id, job).finally(() => children.delete(id)),
        send: (event) => system.tell.sendChild(id, event),
      };
    },
    network: {
      async listen(listening, accept) {
        await system.peer.listen(listening);
        listeners.set(listening, accept);
      },
      unlisten: (listening) => system.tell.unlisten(listening),
      async connect(listening, receive) {
        const socket = nextId++;
        const connection = Object.assign(open(socket), { onPacket: receive });
        await system.peer.connect(listening, socket);
        return connection;
      },
      request: (listening, request) => system.peer.request(listening, request),
    },
  };

  async function run(job: Job, { pid, asks, modulesAtHand }: JobContext): Promise<boolean> {
    try {
      if (job.kind === 'node') {
        const { runNodeJob } = await import('./node-job.ts');
        return await runNodeJob(job, { ...kernel, pid }, chunks, modulesAtHand);
      }
      const host: SandboxHost = {
        mayStart: asks ? (argv, cwd) => system.peer.mayStart(argv, cwd) : undefined,
        fetchPackage: (request) => system.peer.fetchPackage(request),
      };
      const { runShellJob } = await import('./shell-job.ts');
      kernel.exit(await runShellJob(job, { ...kernel, pid }, host));
      return true;
    } finally {
      for (const open of [children, listeners, connections, volume.watchers]) open.clear();
      onEvent = undefined;
      earlyEvents = [];
    }
  }

  const system = connect<SystemCalls>(port, {
    async prepare(kind) {
      if (kind === 'node') await (await import('./node-job.ts')).prepare(chunks);
      else await import('./shell-job.ts');
    },
    sync: (writes) => writes.forEach((write) => volume.apply(write)),
    run,
    event: (event) => (onEvent ? onEvent(event) : earlyEvents.push(event)),
    childOutput: (child, stream, bytes) => children.get(child)?.output(stream, bytes),
    childInput: async (child) => children.get(child)?.input(),
    accepted: (listening, socket) => listeners.get(listening)?.(open(socket)),
    packet(socket, packet) {
      connections.get(socket)?.onPacket?.(packet);
      if (packet === 'close') connections.delete(socket);
    },
  } satisfies WorkerApi);
  chunks.download = (names) => system.peer.scripts(names);
}
