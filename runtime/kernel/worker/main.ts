/** A worker runs one job at a time, and gives it a kernel whose calls go to the supervisor. */
import { connect, methodsOf } from '../../../common/rpc.ts';
import type { Packet, SandboxHost } from '../../contract.ts';
import { FileSystem } from '../../files/file-system.ts';
import type { Files, Watcher } from '../../files/files.ts';
import { guardsFor } from '../../files/guards.ts';
import { Volume } from '../../files/volume.ts';
import { PROGRAMS } from '../../programs/index.ts';
import { blockingCaller, type SharedMemory } from '../blocking-channel.ts';
import type { ChildStreams, Connection, Kernel, Mail, Network } from '../kernel.ts';
import {
  CHILD_PIDS,
  programOf,
  STREAMS,
  type Address,
  type BlockingCalls,
  type Job,
  type JobContext,
  type JobEvent,
  type Offers,
  type SystemCalls,
  type WorkerApi,
} from '../protocol.ts';
import type { Chunks } from './chunks.ts';
import { batchedOutput } from './output.ts';
import { remoteFiles } from './remote-files.ts';

export function serve(port: MessagePort, chunks: Chunks, memory?: SharedMemory): void {
  const blocking = memory && methodsOf<BlockingCalls>(blockingCaller(memory, () => tell.wake()));
  /** Without shared memory there can be no blocking call, so the worker keeps a copy of the files. */
  const copy = new Volume();
  const output = batchedOutput((stream, bytes) => tell.output(stream, bytes));
  const children = new Map<number, ChildStreams>();
  const listeners = new Map<Address, (connection: Connection) => void>();
  const connections = new Map<number, Connection>();
  const mailboxes = new Map<number, Parameters<Mail['listen']>[1]>();
  let lastSocket = 0;
  let earlyEvents: JobEvent[] = [];
  let onEvent: ((event: JobEvent) => void) | undefined;

  function open(socket: number): Connection {
    const send = (packet: Packet): void => {
      if (packet === 'close') connections.delete(socket);
      tell.packet(socket, packet);
    };
    const connection = { send };
    connections.set(socket, connection);
    return connection;
  }

  const network: Network = {
    async listen(address, accept) {
      await peer.listen(address);
      listeners.set(address, accept);
    },
    unlisten(address) {
      listeners.delete(address);
      tell.unlisten(address);
    },
    async connect(address, receive) {
      const socket = ++lastSocket;
      const connection = Object.assign(open(socket), { onPacket: receive });
      await peer.connect(address, socket);
      return connection;
    },
    request: (listening, request) => peer.request(listening, request),
  };

  function filesFor(job: Job, { denyRules }: Offers): Files {
    if (!memory || !blocking) {
      return new FileSystem(copy, { ...guardsFor(programOf(job), copy, denyRules), publish: tell.copyWrite });
    }
    return remoteFiles(blocking, memory.signals, (watcher: Watcher) => {
      // Blocking, so that no change made after this returns can be missed.
      if (copy.watchers.add(watcher).size === 1) blocking.watchFiles();
      return () => copy.watchers.delete(watcher);
    });
  }

  function kernelFor(job: Job, { pid, firstChildPid, offers }: JobContext): Kernel {
    let childCount = 0;
    const newPid = (): number => firstChildPid + (childCount++ % CHILD_PIDS);
    return {
      ...{
        pid,
        newPid,
        network,
        files: filesFor(job, offers),
        denyRules: offers.denyRules,
        output: output.write,
      },
      input: () => peer.input(),
      traps: (signals) => tell.traps(signals),
      kill: (target, signal) =>
        blocking ? blocking.kill(target, signal) : (tell.kill(target, signal), true),
      exit(exit) {
        output.flush();
        tell.exit(exit);
      },
      onEvent(listener) {
        onEvent = listener;
        for (const event of earlyEvents.splice(0)) listener(event);
      },
      spawn(childJob, streams, child = newPid()) {
        output.flush();
        children.set(child, streams);
        return {
          exited: peer.runChild(child, childJob).finally(() => children.delete(child)),
          send: (event) => tell.sendChild(child, event),
        };
      },
      ...(blocking && withBlockingCalls(blocking, newPid)),
    };
  }

  function withBlockingCalls(calls: BlockingCalls, newPid: () => number): Partial<Kernel> {
    return {
      inputSync() {
        output.flush();
        return calls.inputSync();
      },
      spawnSync(job, { output: deliver, timeout }) {
        const child = newPid();
        output.flush();
        calls.startChild(child, job, timeout);
        for (;;) {
          const next = calls.childOutput();
          if (!(next instanceof Uint8Array)) return next;
          const signal = deliver(STREAMS[next[0] as 0], next.subarray(1));
          output.flush();
          if (typeof signal === 'string') calls.kill(child, signal);
        }
      },
      mail: {
        share: tell.shareMail,
        post: tell.postMail,
        listen(mailbox, listener) {
          mailboxes.set(mailbox, listener);
          tell.listenToMail(mailbox);
        },
        unlisten(mailbox) {
          mailboxes.delete(mailbox);
          tell.unlistenToMail(mailbox);
        },
        read: calls.readMail,
      },
    };
  }

  async function run(job: Job, context: JobContext): Promise<boolean> {
    // Whatever came before this job was meant for the last one, such as a signal that crossed its exit.
    earlyEvents = [];
    const host: SandboxHost = {
      mayStart: context.offers.mayStart ? peer.mayStart : undefined,
      jobs: context.offers.jobs ? peer.jobs : undefined,
      fetchPackage: peer.fetchPackage,
    };
    try {
      const program = await PROGRAMS[programOf(job)]();
      const { modulesAtHand } = context;
      return await program.run(job as never, kernelFor(job, context), {
        chunks,
        host,
        modulesAtHand,
        pythonArchive: peer.pythonArchive,
      });
    } finally {
      for (const open of [children, listeners, connections, mailboxes, copy.watchers]) open.clear();
      onEvent = undefined;
    }
  }

  const { peer, tell } = connect<SystemCalls>(port, {
    prepare: async (name) => void (await (await PROGRAMS[name]()).prepare?.(chunks)),
    sync: (writes) => writes.forEach((write) => copy.apply(write)),
    filesChanged(changes) {
      for (const change of changes) for (const watcher of copy.watchers) watcher(...change);
    },
    run,
    event: (event) => (onEvent ? onEvent(event) : earlyEvents.push(event)),
    childOutput: (child, stream, bytes) => children.get(child)?.output(stream, bytes),
    childPort: (child, number, open) => children.get(child)?.port?.(number, open),
    childInput: async (child) => children.get(child)?.input(),
    accepted(address, socket) {
      const accept = listeners.get(address);
      // A call that was on its way when the port closed would otherwise wait for ever.
      if (accept) accept(open(socket));
      else tell.packet(socket, 'close');
    },
    packet(socket, packet) {
      connections.get(socket)?.onPacket?.(packet);
      if (packet === 'close') connections.delete(socket);
    },
    mail: (mailbox, index, message) => mailboxes.get(mailbox)?.(index, message),
  } satisfies WorkerApi);
  chunks.download = peer.scripts;
  chunks.downloadSync = blocking?.scripts;
}
