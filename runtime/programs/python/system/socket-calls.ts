/** The system calls of TCP over IPv4. Every address but the sandbox's own is unreachable. */
import { concat } from '../../../../common/bytes.ts';
import { stackSwitching } from '../emscripten.ts';
import type { Answer, SystemCalls } from './calls.ts';
import type { System } from './system.ts';
import { whenReadable } from './descriptor-calls.ts';
import { FLAG } from './descriptors.ts';
import { LOOPBACK, Socket, somePort, STREAM, type Endpoint } from './socket.ts';

const [INET, DATAGRAM, TCP, UDP] = [2, 2, 6, 17];
const [PEEK, DONT_WAIT, PASSIVE] = [2, 0x40, 1];
const [SOCKET_LEVEL, OPTION_TYPE] = [1, 3];
const [SHUT_READ, SHUT_WRITE] = [0, 1];
const LOOKUP_ERROR = { UNKNOWN_NAME: -2, FAMILY: -6, SERVICE: -8 };
/** The last is what the C library calls this machine. */
const OWN_NAMES = /^((.+\.)?localhost|emscripten)$/i;

const isLocal = ([first]: number[]): boolean => first === 127 || first === 0;

const packed = ({ host, port }: Endpoint): number[] => [
  INET,
  0,
  port >> 8,
  port & 255,
  ...host,
  ...new Uint8Array(8),
];

export function socketCalls(system: System): SystemCalls<'sockets'> {
  const { memory, descriptors, scheduler } = system;
  const explainNetwork = (): void =>
    system.explain(
      'this sandbox has no network. Only servers that were started here, on localhost, can be reached.',
    );

  function on(fd: number, use: (socket: Socket) => Answer): Answer {
    const channel = descriptors.get(fd);
    return channel instanceof Socket ? use(channel) : 'ENOTSOCK';
  }

  const endpointAt = (at: number): Endpoint => ({
    host: [...memory.at(at + 4, 4)],
    port: memory.view.getUint16((at >>> 0) + 2),
  });

  function report(endpoint: Endpoint | undefined, into: number, lengthAt: number): Answer {
    if (!endpoint) return 'ENOTCONN';
    if (!into) return;
    memory.put(into, packed(endpoint));
    memory.setInt(lengthAt, 16);
  }

  function send(socket: Socket, buffers: Uint8Array[]): Answer {
    if (socket.type !== STREAM) return unsupported();
    const bytes = concat(buffers);
    const { length } = bytes;
    socket.write(bytes);
    return length;
  }

  function unsupported(): Answer {
    system.explain('this sandbox has TCP on localhost, and no other kind of socket.');
    return 'ENETUNREACH';
  }

  /** The kernel knows only of ports that listen, and programs bind one to see whether it is free. */
  const isTaken = (port: number): Promise<boolean> =>
    system.kernel.network
      .connect(port, () => {})
      .then(
        (connection) => (connection.send('close'), true),
        () => false,
      );

  function hostNamed(name: string): number[] | undefined {
    if (/^\d+(\.\d+){3}$/.test(name)) return name.split('.').map(Number);
    return OWN_NAMES.test(name) ? LOOPBACK : undefined;
  }

  return {
    __syscall_socket(family, type) {
      if (family !== INET) return 'EAFNOSUPPORT';
      const socket = new Socket(system);
      socket.type = type & 0xf;
      socket.flags |= type & FLAG.NONBLOCK;
      return descriptors.add(socket);
    },
    __syscall_bind: (fd, at) =>
      on(fd, (socket) => {
        const { host, port } = endpointAt(at);
        if (!isLocal(host)) return 'EADDRNOTAVAIL';
        if (socket.type !== STREAM) return unsupported();
        const take = (): void => void (socket.local = { host, port: port || somePort() });
        if (!port || !stackSwitching) return take();
        return scheduler.after(isTaken(port), (taken) => (taken ? 'EADDRINUSE' : take()));
      }),
    __syscall_listen: (fd) =>
      on(fd, (socket) =>
        socket.backlog ? 0 : scheduler.after(socket.listen((socket.local.port ||= somePort())), () => 0),
      ),
    __syscall_accept4: (fd, into, lengthAt) =>
      on(fd, (socket) =>
        !socket.backlog
          ? 'EINVAL'
          : whenReadable(system, socket, () => {
              const accepted = socket.backlog?.shift();
              if (!accepted) return 'EINVAL';
              void report(accepted.remote, into, lengthAt);
              return descriptors.add(accepted);
            }),
      ),
    __syscall_connect: (fd, at) =>
      on(fd, (socket) => {
        const { host, port } = endpointAt(at);
        if (socket.remote) return 'EISCONN';
        if (socket.type !== STREAM) return 'ENETUNREACH';
        if (!isLocal(host)) return (explainNetwork(), 'ENETUNREACH');
        return scheduler.after(socket.connect(port), () => {
          socket.local = { host: LOOPBACK, port: socket.local.port || somePort() };
          socket.remote = { host: LOOPBACK, port };
        });
      }),
    __syscall_recvfrom: (fd, into, length, flags, from, fromLengthAt) =>
      on(fd, (socket) => {
        if (!socket.remote) return 'ENOTCONN';
        const receive = (): number => {
          const bytes = socket.read(length, Boolean(flags & PEEK));
          memory.put(into, bytes);
          if (from) memory.setInt(fromLengthAt, 0);
          return bytes.length;
        };
        return whenReadable(system, socket, receive, Boolean(flags & DONT_WAIT));
      }),
    __syscall_recvmsg: () => 'EOPNOTSUPP',
    __syscall_sendto: (fd, start, length) => on(fd, (socket) => send(socket, [memory.at(start, length)])),
    __syscall_sendmsg: (fd, message) =>
      on(fd, (socket) => send(socket, memory.vectors(memory.int(message + 8), memory.int(message + 12)))),
    __syscall_getsockname: (fd, into, lengthAt) => on(fd, ({ local }) => report(local, into, lengthAt)),
    __syscall_getpeername: (fd, into, lengthAt) => on(fd, ({ remote }) => report(remote, into, lengthAt)),
    __syscall_getsockopt: (fd, level, option, into, lengthAt) =>
      on(fd, ({ type }) => {
        memory.setInt(into, level === SOCKET_LEVEL && option === OPTION_TYPE ? type : 0);
        memory.setInt(lengthAt, 4);
      }),
    // Answers whether the call was ours, and leaves its result in memory.
    _try_shutdown(fd, how, resultAt) {
      const socket = descriptors.find(fd);
      if (!(socket instanceof Socket)) return 0;
      if (how !== SHUT_WRITE) socket.endReceiving();
      if (how !== SHUT_READ) socket.endSending();
      memory.setInt(resultAt, 0);
      return 1;
    },
    _emscripten_lookup_name: (name) =>
      new Int32Array(Uint8Array.from(hostNamed(memory.text(name)) ?? [0, 0, 0, 0]).buffer)[0],
    getaddrinfo(name, service, hints, resultAt) {
      const [flags = 0, family, type] = hints ? [0, 4, 8].map((offset) => memory.int(hints + offset)) : [];
      if (family && family !== INET) return LOOKUP_ERROR.FAMILY;
      const host = name ? hostNamed(memory.text(name)) : flags & PASSIVE ? [0, 0, 0, 0] : LOOPBACK;
      if (!host) return (explainNetwork(), LOOKUP_ERROR.UNKNOWN_NAME);
      const port = service ? Number(memory.text(service)) : 0;
      if (Number.isNaN(port)) return LOOKUP_ERROR.SERVICE;
      const address = memory.allocate(packed({ host, port }));
      const protocol = type === DATAGRAM ? UDP : TCP;
      memory.setInt(resultAt, memory.allocateInts([0, INET, type || STREAM, protocol, 16, address, 0, 0]));
    },
  };
}
