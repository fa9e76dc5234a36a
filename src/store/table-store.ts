import { ownBytes } from '../../common/bytes';
import { randomId } from '../../common/id';
import type { Entry } from '../harness/log/entry';
import type { LayerChange } from '../harness/log/layer';
import { withOwnBytes } from '../sandbox/nodes';
import type { FileChange } from '../sandbox/sandbox';
import { append, tablesFor, titleFrom, writeBatch } from './append';
import { entriesFromRows } from './entry-rows';
import { storeError } from './errors';
import { familyOf } from './family';
import { foldChanges, onBranchOf } from './layer';
import { purge } from './purge';
import { allRows, findRow, recordOfRow, requireLive, type SessionRow } from './session-row';
import type { Backup, FolderLink, Store } from './store';
import {
  countRows,
  EVERY_KEY,
  keyAt,
  positionOf,
  rowsOf,
  TABLES,
  type Transact,
  type Transaction,
} from './tables';

const MAX_BACKUPS = 10;

/** The store, on any tables. `announce` hears of each session that has been written to. */
export function tableStore(transact: Transact, announce: (id: string) => void = () => {}): Store {
  async function update(id: string, change: (row: SessionRow, t: Transaction) => void): Promise<void> {
    await transact('readwrite', ['sessions', 'withheld'], async (t) => {
      const row = requireLive(await findRow(t, id));
      change(row, t);
      t.put('sessions', id, row);
    });
    announce(id);
  }

  async function setTrashed(id: string, trashed: number | undefined): Promise<void> {
    await transact('readwrite', ['sessions'], async (t) => {
      const family = familyOf(id, await allRows(t));
      if (family.length === 0) throw storeError('NoSessionError');
      for (const row of family) t.put('sessions', row.id, { ...row, trashed });
    });
    announce(id);
  }

  const readRow = (id: string): Promise<SessionRow | undefined> =>
    transact('readonly', ['sessions'], (t) => findRow(t, id));

  async function readEntries(id: string, from = 0): Promise<Entry[]> {
    const { rows, start } = await transact('readonly', ['entries'], (t) => readRows(t, id, from));
    return entriesFromRows(rows, start);
  }

  return {
    async createSession({ identity, title, project, origin, parent, withheld = [], ...batch }) {
      const { id, created, updated } = identity ?? {
        id: randomId(),
        created: Date.now(),
        updated: Date.now(),
      };
      const row: SessionRow = {
        id,
        title,
        project,
        origin,
        parent,
        created,
        updated,
        withheld: [],
        bytes: 0,
      };
      row.title ||= titleFrom(batch.entries);
      const record = await transact('readwrite', TABLES, async (t) => {
        if (identity && (await findRow(t, id))) throw new Error(`There already is a session ${id}.`);
        row.bytes = (await writeBatch(t, id, batch)).uncountedBytes;
        writeWithheld(t, row, withheld);
        t.put('sessions', id, row);
        return recordOfRow(t, row);
      });
      announce(id);
      return record;
    },

    getSession: (id) =>
      transact('readonly', ['sessions', 'entries'], async (t) => {
        const row = await findRow(t, id);
        return row && row.trashed === undefined ? recordOfRow(t, row) : undefined;
      }),

    isTaken: async (id) => (await readRow(id)) !== undefined,

    listSessions: () =>
      transact('readonly', ['sessions', 'entries'], async (t) => {
        const live = (await allRows(t)).filter((row) => row.trashed === undefined);
        return Promise.all(live.sort((a, b) => b.updated - a.updated).map((row) => recordOfRow(t, row)));
      }),

    renameSession: (id, title) => update(id, (row) => (row.title = title)),
    trashSession: (id) => setTrashed(id, Date.now()),
    restoreSession: (id) => setTrashed(id, undefined),
    async eraseSession(id) {
      await transact('readwrite', TABLES, (t) => purge(t, (all) => familyOf(id, all)));
      announce(id);
    },
    purge: (trashedBy) =>
      transact('readwrite', TABLES, (t) =>
        purge(t, (all) => all.filter(({ trashed = Infinity }) => trashed <= trashedBy)),
      ),

    readEntries,

    async readBlobs(hashes) {
      const values = await transact('readonly', ['blobs'], (t) =>
        Promise.all(hashes.map((hash) => t.get('blobs', hash))),
      );
      return values.map(asBytes);
    },

    async readLayer(id) {
      const chunks = await transact('readonly', ['layers'], (t) => t.values('layers', rowsOf(id)));
      const changes: LayerChange[] = chunks.filter(Array.isArray).flat();
      const entries = changes.some(({ checkpoint }) => checkpoint) ? await readEntries(id) : [];
      return foldChanges(changes.filter(onBranchOf(entries)));
    },

    countLayerRows: (id) => transact('readonly', ['layers'], (t) => countRows(t, 'layers', id)),

    async readLayerRow(id, position) {
      const row = await transact('readonly', ['layers'], (t) => t.get('layers', keyAt(id, position)));
      return Array.isArray(row) ? row : [];
    },

    async claim(id) {
      const token = randomId();
      await update(id, (row) => (row.writer = token));
      return token;
    },

    isWriter: async (id, token) => (await readRow(id))?.writer === token,

    async append(id, token, batch, end) {
      const next = await transact('readwrite', tablesFor(batch), (t) => append(t, id, token, batch, end));
      announce(id);
      return next;
    },

    async readWithheld(id, paths) {
      const files = await transact('readonly', ['withheld'], (t) =>
        Promise.all(paths.map((path) => t.get('withheld', `${id}/${path}`))),
      );
      return files.filter(Boolean) as FileChange[];
    },

    withhold: (id, files) => update(id, (row, t) => writeWithheld(t, row, files)),

    releaseWithheld: (id, paths) =>
      update(id, (row, t) => {
        row.withheld = row.withheld.filter((path) => !paths.includes(path));
        for (const path of paths) t.delete('withheld', `${id}/${path}`);
      }),

    readFolderLink: (id) =>
      transact('readonly', ['folders'], (t) => t.get('folders', id) as Promise<FolderLink | undefined>),
    writeFolderLink: (id, link) => transact('readwrite', ['folders'], (t) => t.put('folders', id, link)),

    readBackups: (id) =>
      transact(
        'readonly',
        ['folders'],
        async (t) => (await t.values('folders', rowsOf(id))).reverse() as Backup[],
      ),
    addBackup: (id, files) =>
      transact('readwrite', ['folders'], async (t) => {
        const keys = await t.keys('folders', rowsOf(id));
        const backup: Backup = { time: Date.now(), files: files.map(withOwnBytes) };
        t.put('folders', keyAt(id, positionOf(keys.at(-1) ?? '') + 1), backup);
        for (const key of keys.slice(0, 1 - MAX_BACKUPS)) t.delete('folders', key);
      }),

    readPackage: (key) => transact('readonly', ['packages'], (t) => t.get('packages', key)).then(asBytes),
    writePackage: (key, bytes) =>
      transact('readwrite', ['packages'], (t) => t.put('packages', key, ownBytes(bytes))),
    clearPackages: () => transact('readwrite', ['packages'], (t) => t.delete('packages', EVERY_KEY)),
  };
}

function writeWithheld(t: Transaction, row: SessionRow, files: FileChange[]): void {
  for (const file of files) t.put('withheld', `${row.id}/${file.path}`, withOwnBytes(file));
  row.withheld = [...new Set([...row.withheld, ...files.map((file) => file.path)])].sort();
}

/** A row that has gone leaves a hole, so that the others keep their positions. */
async function readRows(
  t: Transaction,
  id: string,
  from: number,
): Promise<{ rows: unknown[]; start: number }> {
  const count = await countRows(t, 'entries', id);
  const start = from < 0 ? Math.max(0, count + from) : from;
  const rows = await t.values('entries', rowsOf(id, start));
  if (rows.length >= count - start) return { rows, start };
  const keys = await t.keys('entries', rowsOf(id, start));
  const byPosition = new Map(keys.map((key, index) => [positionOf(key), rows[index]]));
  return { rows: Array.from({ length: count - start }, (_, index) => byPosition.get(start + index)), start };
}

function asBytes(value: unknown): Uint8Array | undefined {
  return ArrayBuffer.isView(value) ? (value as Uint8Array) : undefined;
}
