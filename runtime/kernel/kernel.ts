import type { PortRequest, PortResponse } from '../contract.ts';
import type { FileSystem } from '../files/file-system.ts';
import type { Exit, JobEvent, NodeJob, Packet, ShellJob, Stream } from './protocol.ts';

export interface ChildStreams {
  output(stream: Stream, bytes: Uint8Array): void;
  /** More input, after that which the job was started with. */
  input(): Promise<Uint8Array | undefined>;
}

export interface Child {
  exited: Promise<Exit>;
  send(event: JobEvent): void;
}

export interface Connection {
  send(packet: Packet): void;
  onPacket?: (packet: Packet) => void;
}

export interface Network {
  listen(port: number, accept: (connection: Connection) => void): Promise<void>;
  unlisten(port: number): void;
  connect(port: number, receive: (packet: Packet) => void): Promise<Connection>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
}

/** All that a job can ask of the world around it: of the supervisor, or of the `execSync` that it runs in. */
export interface Kernel extends ChildStreams {
  pid: number;
  files: FileSystem;
  network: Network;
  spawn(job: NodeJob | ShellJob, streams: ChildStreams): Child;
  /** Said as soon as it is known, since the program may not let go at once. */
  exit(exit: Exit): void;
  traps(signals: string[]): void;
  onEvent(listener: (event: JobEvent) => void): void;
}
