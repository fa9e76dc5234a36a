/**
 * Hands descriptors to a child Python, as the reloaders of Flask and uvicorn do. A port changes hands, and a pipe is
 * relayed over the loopback. The child learns of both from a variable, which it does not pass on.
 */
import * as z from 'zod/mini';
import type { System } from './system.ts';
import type { Channel } from './descriptors.ts';
import { OpenFile } from './paths.ts';
import { Socket } from './socket.ts';

export const INHERITED = 'SANDBOX_DESCRIPTORS';
const READ_BYTES = 64 * 1024;

const endpoint = z.object({ host: z.array(z.int()), port: z.int() });
const handovers = z.array(
  z.union([
    z.object({ fd: z.int(), local: endpoint, listens: z.boolean() }),
    z.object({ fd: z.int(), relay: z.string() }),
  ]),
);

/** Returns the variable's value, and what to call once the child has ended. */
export function handOver(system: System, pid: number, fds: number[]): { value: string; end(): void } {
  const ends: (() => void)[] = [];
  const list = fds.flatMap((fd): z.infer<typeof handovers> => {
    const channel = system.descriptors.get(fd);
    if (channel instanceof OpenFile) return [];
    if (channel instanceof Socket && !channel.remote) {
      channel.stopListening();
      return [{ fd, local: channel.local, listens: channel.hasListened }];
    }
    const address = `descriptor ${fd} of ${pid}`;
    ends.push(relay(system, channel, address));
    return [{ fd, relay: address }];
  });
  return { value: JSON.stringify(list), end: () => ends.forEach((end) => end()) };
}

function relay({ kernel, scheduler }: System, channel: Channel, address: string): () => void {
  let ended = false;
  const end = (): void => {
    if (ended) return;
    ended = true;
    kernel.network.unlisten(address);
    channel.release();
    scheduler.notify();
  };
  channel.hold();
  void kernel.network.listen(address, async (connection) => {
    connection.onPacket = (packet) => {
      try {
        if (typeof packet === 'string') end();
        else channel.write(packet);
      } catch {
        connection.send('close');
      }
      scheduler.notify();
    };
    for (;;) {
      await scheduler.when(() => ended || channel.readable());
      const bytes = ended ? undefined : channel.read(READ_BYTES);
      if (!bytes?.length) return connection.send('end');
      connection.send(bytes.slice());
    }
  });
  return end;
}

export async function takeOver(system: System, value: string): Promise<void> {
  for (const handover of handovers.parse(JSON.parse(value))) {
    const socket = new Socket(system);
    system.descriptors.put(handover.fd, socket);
    if ('relay' in handover) await socket.connect(handover.relay);
    else {
      socket.local = handover.local;
      if (handover.listens) await socket.listen(socket.local.port);
    }
  }
}
