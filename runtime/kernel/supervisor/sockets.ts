import type { Packet } from '../../contract.ts';
import type { Address, SystemCalls, WorkerApi } from '../protocol.ts';
import type { Loopback, Receiver } from './loopback.ts';

type SocketCalls = Pick<SystemCalls, 'listen' | 'unlisten' | 'connect' | 'packet' | 'request'>;

/** One job's ports and connections, which end with it. */
export function openSockets(
  loopback: Loopback,
  owner: () => Pick<WorkerApi, 'packet' | 'accepted'>,
  onPort: (port: number, open: boolean) => void,
): { calls: SocketCalls; close(): void } {
  const addresses = new Set<Address>();
  const farEnds = new Map<number, Receiver>();
  let lastAccepted = 0;

  const nearEnd = (socket: number): Receiver => {
    return (packet) => {
      if (farEnds.has(socket)) owner().packet(socket, packet);
      if (packet === 'close') farEnds.delete(socket);
    };
  };

  function packet(socket: number, sent: Packet): void {
    const farEnd = farEnds.get(socket);
    if (sent === 'close') farEnds.delete(socket);
    farEnd?.(sent);
  }

  function unlisten(address: Address): void {
    if (!addresses.delete(address)) return;
    loopback.unlisten(address);
    if (typeof address === 'number') onPort(address, false);
  }

  return {
    calls: {
      listen(address) {
        loopback.listen(address, (caller) => {
          const socket = --lastAccepted;
          farEnds.set(socket, caller);
          owner().accepted(address, socket);
          return nearEnd(socket);
        });
        addresses.add(address);
        if (typeof address === 'number') onPort(address, true);
      },
      unlisten,
      connect: (address, socket) => void farEnds.set(socket, loopback.connect(address, nearEnd(socket))),
      packet,
      request: (port, request) => loopback.request(port, request),
    },
    close() {
      for (const address of addresses) unlisten(address);
      for (const socket of farEnds.keys()) packet(socket, 'close');
    },
  };
}
