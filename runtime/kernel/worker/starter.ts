/** The script that every worker starts from. It loads the `worker` chunk, and hands it the port. */
import type { SharedMemory } from '../blocking-channel.ts';
import type { ScriptGraph } from '../protocol.ts';
import { Chunks, type World } from './chunks.ts';

export interface WorkerStart {
  graph: ScriptGraph;
  sources: Record<string, string>;
  memory?: SharedMemory;
}

export interface WorkerMain {
  serve(port: MessagePort, chunks: Chunks, memory?: SharedMemory): void;
}

/** A task of its own for each callback, without the delay that browsers add to nested timers. */
function immediates(): (callback: () => void) => void {
  const { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2);
  const queue: (() => void)[] = [];
  port1.onmessage = () => queue.shift()?.();
  return (callback) => {
    queue.push(callback);
    post(null);
  };
}

const world: World = {
  Promise,
  Date,
  console,
  crypto,
  CompressionStream,
  performance: { now: performance.now.bind(performance), timeOrigin: performance.timeOrigin },
  setTimeout: setTimeout.bind(self),
  clearTimeout: clearTimeout.bind(self),
  queueMicrotask: queueMicrotask.bind(self),
  setImmediate: immediates(),
};

function start({ data: { graph, sources, memory }, ports: [port] }: MessageEvent<WorkerStart>): void {
  const chunks = new Chunks(graph, sources, world);
  if (port) chunks.instance().require<WorkerMain>('worker').serve(port, chunks, memory);
}

self.addEventListener('message', start, { once: true });
