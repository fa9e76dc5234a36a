import type { HashedBytes } from '../harness/log/blob';
import type { Entry } from '../harness/log/entry';
import type { LayerChange } from '../harness/log/layer';
import type { FileChange } from '../sandbox/sandbox';

/** What a list needs to know of a session without reading its log. */
export interface SessionRecord {
  id: string;
  /** Empty until the user's first message, or a rename, gives it one. */
  title: string;
  /** Sessions with the same project share memory. */
  project: string;
  origin: 'demo' | 'empty' | 'starter' | 'folder' | 'zip' | 'import' | 'link' | 'subagent' | 'lab';
  /** For a subagent: the call that started it. */
  parent?: { session: string; callId: string };
  /** Secret-looking files that are kept out of the sandbox, the log and exports until the user admits them. */
  withheld: string[];
  created: number;
  updated: number;
  entryCount: number;
  /** All that was written for it. A file that two sessions share counts in both. */
  bytes: number;
}

interface NewSession extends Pick<SessionRecord, 'title' | 'project' | 'origin' | 'parent'> {
  /** An imported session brings its own id and times. */
  identity?: Pick<SessionRecord, 'id' | 'created' | 'updated'>;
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

/** Where a session ends after an append. The writer hands it to its next one, which then need not look. */
export interface LogEnd {
  position: number;
  /** Stored, and not yet added to the record's `bytes`. */
  uncountedBytes: number;
}

/** Ties a session to a folder on the user's disk. */
export interface FolderLink {
  handle: FileSystemDirectoryHandle;
  /** Whether what `.gitignore` lists was imported too. */
  withIgnored: boolean;
  /** The hash of each file when the folder and the session last agreed on it. */
  agreed: Map<string, string>;
  /** Edits on disk that have been handed to the session since. One that was merged keeps the disk's bytes. */
  readIn: { path: string; onDisk?: string; inSession?: string; bytes?: Uint8Array; time: number }[];
  /** What each file on disk looked like when it was last read, so that an untouched one is not read again. */
  seen: Map<string, { hash: string; size: number; modified: number }>;
}

/** The files of the user's folder that one write to it replaced or deleted, as they were before. */
export interface Backup {
  time: number;
  files: FileChange[];
}

/** Flat and all asynchronous, so that the page can lend its in-memory store to a worker. */
export interface Store {
  createSession(session: NewSession): Promise<SessionRecord>;
  getSession(id: string): Promise<SessionRecord | undefined>;
  /** A trashed session still has its id, as it may be restored. */
  isTaken(id: string): Promise<boolean>;
  /** Newest first, subagents included. */
  listSessions(): Promise<SessionRecord[]>;
  renameSession(id: string, title: string): Promise<void>;
  /** Hides a session and its subagents. Nothing is gone until `purge`. */
  trashSession(id: string): Promise<void>;
  restoreSession(id: string): Promise<void>;
  /** Removes a session at once. It only deletes, and so works when storage is too full to note a trashing. */
  eraseSession(id: string): Promise<void>;
  /** Removes what was trashed up to that time, and then every blob that no session refers to. */
  purge(trashedBy: number): Promise<void>;

  /** In the order written. `from` is a position in that order; a negative one counts from the end. */
  readEntries(id: string, from?: number): Promise<Entry[]>;
  readBlobs(hashes: string[]): Promise<(Uint8Array | undefined)[]>;
  /** `node_modules` and `.git` as they stand on the session's present branch. */
  readLayer(id: string): Promise<FileChange[]>;
  /** The same as it was written, for a reader that must not hold all of it: see stored-files.ts. */
  countLayerRows(id: string): Promise<number>;
  readLayerRow(id: string, position: number): Promise<LayerChange[]>;

  /** Makes the caller the session's one writer, and gives the token that proves it. */
  claim(id: string): Promise<string>;
  isWriter(id: string, token: string): Promise<boolean>;
  /** Rejects with an error named 'QuotaExceededError' when storage is full, 'LostWriterError' on a stale token. */
  append(id: string, token: string, batch: Batch, end?: LogEnd): Promise<LogEnd>;

  readWithheld(id: string, paths: string[]): Promise<FileChange[]>;
  withhold(id: string, files: FileChange[]): Promise<void>;
  /** Takes admitted files off the withheld list. */
  releaseWithheld(id: string, paths: string[]): Promise<void>;

  readFolderLink(id: string): Promise<FolderLink | undefined>;
  writeFolderLink(id: string, link: FolderLink): Promise<void>;
  /** Newest first. They are in no export. */
  readBackups(id: string): Promise<Backup[]>;
  /** Drops the session's oldest, once it has many. */
  addBackup(id: string, files: FileChange[]): Promise<void>;

  readPackage(key: string): Promise<Uint8Array | undefined>;
  writePackage(key: string, bytes: Uint8Array): Promise<void>;
  clearPackages(): Promise<void>;
}
