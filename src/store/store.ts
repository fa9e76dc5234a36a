import type { HashedBytes } from '../harness/log/blob';
import type { Entry } from '../harness/log/entry';
import type { FileChange } from '../sandbox/sandbox';

/** What a list needs to know of a session without reading its log. */
export interface SessionRecord {
  id: string;
  /** Empty until the user's first message, or a rename, gives it one. */
  title: string;
  /** Sessions with the same project share memory. */
  project: string;
  origin: 'demo' | 'empty' | 'folder' | 'zip' | 'import' | 'subagent';
  /** For a subagent: the call that started it. */
  parent?: { session: string; callId: string };
  /** Secret-looking files that are kept out of the sandbox, the log and exports until the user admits them. */
  withheld: string[];
  created: number;
  updated: number;
  entryCount: number;
}

export interface NewSession extends Pick<SessionRecord, 'title' | 'project' | 'origin' | 'parent'> {
  entries: Entry[];
  blobs: HashedBytes[];
  /** `node_modules` and `.git`. */
  layer?: FileChange[];
  withheld?: FileChange[];
}

/** Stored whole or not at all. */
export interface Batch {
  entries: Entry[];
  blobs: HashedBytes[];
  layer?: FileChange[];
}

/** Flat and all asynchronous, so that the page can lend its in-memory store to a worker. */
export interface Store {
  createSession(session: NewSession): Promise<SessionRecord>;
  getSession(id: string): Promise<SessionRecord | undefined>;
  /** Newest first, subagents included. */
  listSessions(): Promise<SessionRecord[]>;
  renameSession(id: string, title: string): Promise<void>;

  /** In the order written. `from` is a position in that order; a negative one counts from the end. */
  readEntries(id: string, from?: number): Promise<Entry[]>;
  readBlobs(hashes: string[]): Promise<(Uint8Array | undefined)[]>;
  readLayer(id: string): Promise<FileChange[]>;

  /** Makes the caller the session's one writer, and gives the token that proves it. */
  claim(id: string): Promise<string>;
  /** Rejects with an error named 'QuotaExceededError' when storage is full, 'LostWriterError' on a stale token. */
  append(id: string, token: string, batch: Batch): Promise<void>;

  readWithheld(id: string, paths: string[]): Promise<FileChange[]>;
  /** Takes admitted files off the withheld list. */
  releaseWithheld(id: string, paths: string[]): Promise<void>;

  readPackage(key: string): Promise<Uint8Array | undefined>;
  writePackage(key: string, bytes: Uint8Array): Promise<void>;
}
