/** One real SQLite for each process, behind `node:sqlite` and better-sqlite3. */
import type * as Fs from 'node:fs';
import type { Program } from '../../program.ts';
import { createAddon } from './better-sqlite3.ts';
import { Connection, openConnections, type Connect } from './connection.ts';
import { createNodeSqlite } from './node-sqlite.ts';
import { registerVfs } from './vfs.ts';

export function create(program: Program): object {
  const { kernel, loop } = program;
  // Without isolation each process works on a copy of the files, and cannot tell whether another is still running.
  const sharesFiles = kernel.spawnSync !== undefined;
  registerVfs({
    // A copy, so that a test which mocks `fs` does not mock the database's disk.
    fs: { ...program.builtin<typeof Fs>('fs') },
    pid: kernel.pid,
    folder: sharesFiles ? '/tmp/.sqlite' : `/tmp/.sqlite/process-${kernel.pid}`,
    isRunning: (pid) => kernel.kill(pid),
  });
  // Closing folds the WAL into the database, so that the project is left with one file.
  program.cleanups.push(() => openConnections.forEach((connection) => connection.close()));

  const connect: Connect = (...args) => {
    const connection = new Connection(...args);
    // The next process will not know of this one's WAL, and may remove it.
    if (!sharesFiles) connection.exec('PRAGMA wal_autocheckpoint = 1');
    return connection;
  };
  const nextTurn = (): Promise<void> => new Promise((resolve) => loop.defer(resolve));
  return { module: createNodeSqlite(connect, nextTurn), addon: createAddon(connect) };
}
