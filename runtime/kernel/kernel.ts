import type { DenyRule, Packet, PortRequest, PortResponse } from '../contract.ts';
import type { Files } from '../files/files.ts';
import type { Address, Exit, JobEvent, ChildJob, Stream } from './protocol.ts';

export interface ChildStreams {
  output(stream: Stream, bytes: Uint8Array): void;
  /** More input, after that which the job was started with. */
  input(): Promise<Uint8Array | undefined>;
  /** It, or a descendant, has opened or closed a port. */
  port?(port: number, open: boolean): void;
}

export interface Child {
  exited: Promise<Exit>;
  send(event: JobEvent): void;
}

interface BlockingChildOptions {
  /** Returning a signal's name ends the child with it. */
  output(stream: Stream, bytes: Uint8Array): unknown;
  timeout?: { milliseconds: number; signal: string };
}

export interface Connection {
  send(packet: Packet): void;
  onPacket?: (packet: Packet) => void;
}

export interface Network {
  listen(address: Address, accept: (connection: Connection) => void): Promise<void>;
  unlisten(address: Address): void;
  connect(address: Address, receive: (packet: Packet) => void): Promise<Connection>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
}

/** Messages between the threads of one process: see supervisor/mailboxes.ts. */
export interface Mail {
  /** Called by the first thread, before any other call. */
  share(counts: Int32Array): void;
  post(mailbox: number, message: unknown): void;
  /** Hears each message that has not been taken yet, with its number. */
  listen(mailbox: number, listener: (index: number, message: unknown) => void): void;
  unlisten(mailbox: number): void;
  /** Blocks until that message is there. */
  read(mailbox: number, index: number): unknown;
}

/** All that a job can ask of the world around it: of the supervisor, or of the `execSync` that it runs in. */
export interface Kernel extends ChildStreams {
  pid: number;
  files: Files;
  /** `files` keeps those on paths. Those on commands are for a shell that has no host to ask. */
  denyRules?: DenyRule[];
  network: Network;
  /** A number for a child, for a caller that must know it before the child starts. */
  newPid(): number;
  spawn(job: ChildJob, streams: ChildStreams, pid?: number): Child;
  /** Returns whether there is such a process, as far as can be known. No signal only asks that. */
  kill(pid: number, signal?: string): boolean;
  /** Said as soon as it is known, since the program may not let go at once. */
  exit(exit: Exit): void;
  traps(signals: string[]): void;
  onEvent(listener: (event: JobEvent) => void): void;

  // The rest need shared memory, so they are there only where the page is isolated.

  inputSync?(): Uint8Array | undefined;
  /** Blocks until the child has ended. A child whose input has not ended goes on to read this job's. */
  spawnSync?(job: ChildJob, options: BlockingChildOptions): Exit & { late?: boolean };
  mail?: Mail;
}
