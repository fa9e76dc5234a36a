import type { Entry } from '../harness/log/entry';
import type { ModelChoice, Settings } from '../harness/settings';
import type { PackageServers } from '../store/settings/preferences';
import type { Prices } from '../harness/trace/cost';
import type { Endpoint } from '../model/endpoint';
import type { FileChange, PackageRequest } from '../sandbox/sandbox';
import type { Intents, LiveState } from './session';

export interface Update {
  /** How many entries were stored before these. */
  position: number;
  entries: Entry[];
  live: Partial<LiveState>;
}

export interface Connection {
  endpoint: Endpoint;
  key?: string;
}

/** The worker's first message. `port` then carries all calls, both ways and in order. */
export interface Start {
  id: string;
  token: string;
  port: MessagePort;
  /** The page's own store, where there is no IndexedDB to share. */
  storePort?: MessagePort;
  relay?: string;
}

/** What the worker needs of the page, which alone has frames, web storage and the user's folder. */
export interface PageCalls {
  update(update: Update): void;
  /** The worker has taken its `lifeLock`. */
  holdsLock(): void;
  /** Disposes of the last sandbox and starts one. The worker connects to it through the port. */
  bootSandbox(choice: Settings['runtime']): Promise<MessagePort>;
  connectionFor(choice: Extract<ModelChoice, { kind: 'endpoint' }>): Connection;
  preferences(): { servers: PackageServers; env?: Record<string, string>; prices: Prices };
  /** What the user changed outside the page since the last turn. */
  outsideEdits(): Promise<FileChange[]>;
}

export interface WorkerCalls extends Intents {
  /** For the user's own terminal, where typing the command is the approval. */
  fetchPackage(request: PackageRequest): Promise<Uint8Array>;
  /** The terminal shares the agent's job table. */
  terminalJobs(method: string, args: unknown[]): Promise<unknown>;
  /** Stops, and stores what is not yet stored. */
  finish(): Promise<void>;
}

export const INTENTS = [
  'send',
  'resume',
  'stop',
  'idle',
  'answer',
  'compact',
  'configure',
  'editFiles',
  'admit',
  'rewind',
  'undo',
  'forgetNote',
  'runJob',
  'readJob',
  'killJob',
] as const satisfies (keyof Intents)[];

export function lifeLock(token: string): string {
  return `tabwright-worker-${token}`;
}
