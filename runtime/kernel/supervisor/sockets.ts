import type { Packet, SystemCalls } from '../protocol.ts';
import type { Loopback, Receiver } from './loopback.ts';
import type { Runner } from './pool.ts';

type SocketCalls = Pick<SystemCalls, 'listen' | 'unlisten' | 'connect' | 'packet' | 'request'>;

/** One job's ports and connections, which end with it. */
export function openSockets(
  loopback: Loopback,
  runner: Runner,
  onListen: (port: number) => void,
): { calls: SocketCalls; closeAll(): void } {
  const ports = new Set<number>();
  const farEnds = new Map<number, Receiver>();
  let lastAccepted = 0;

  const nearEnd = (socket: number): Receiver => {
    return (packet) => {
      if (farEnds.has(socket)) runner.link.tell.packet(socket, packet);
      if (packet === 'close') farEnds.delete(socket);
    };
  };

  function packet(socket: number, sent: Packet): void {
    const farEnd = farEnds.get(socket);
    if (sent === 'close') farEnds.delete(socket);
    farEnd?.(sent);
  }

  function unlisten(port: number): void {
    if (ports.delete(port)) loopback.unlisten(port);
  }

  return {
    calls: {
      listen(port) {
        loopback.listen(port, (caller) => {
          const socket = --lastAccepted;
          farEnds.set(socket, caller);
          runner.link.tell.accepted(port, socket);
          return nearEnd(socket);
        });
        ports.add(port);
        onListen(port);
      },
      unlisten,
      connect: (port, socket) => void farEnds.set(socket, loopback.connect(port, nearEnd(socket))),
      packet,
      request: (port, request) => loopback.request(port, request),
    },
    closeAll() {
      for (const port of ports) unlisten(port);
      for (const socket of farEnds.keys()) packet(socket, 'close');
    },
  };
}
