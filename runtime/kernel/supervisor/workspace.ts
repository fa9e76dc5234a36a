import { ownBytes } from '../../../common/bytes.ts';
import { messageOf } from '../../../common/errors.ts';
import {
  isPythonCache,
  isPythonLayerPath,
  PYTHON_LAYER,
  PYTHON_PREFIX,
  PYTHON_SCRIPTS,
  VENV_ENTRIES,
} from '../../../common/python-paths.ts';
import {
  RUNTIME_FOLDER,
  SUBSTITUTES_FOLDER,
  TEMP_FOLDER,
  WORKSPACE,
  type FileChange,
  type FileInfo,
  type FileNode,
} from '../../contract.ts';
import { encode } from '../bytes.ts';
import { catchUp } from '../../files/changed-paths.ts';
import { childOf, isBelow, isPlainPath, nameOf, parentOf } from '../../files/paths.ts';
import { checkLimits, sizeOf, Volume, type Entry, type Write } from '../../files/volume.ts';

const SYSTEM_FOLDERS = [WORKSPACE, TEMP_FOLDER, '/home/user', SUBSTITUTES_FOLDER];
const UNLISTED = new Set(['node_modules', '.git']);
const MAX_LINKS = 40;

/** The one true copy of the files, and the page's view of the project among them. */
export class Workspace {
  readonly volume = new Volume();
  #changed = new Set<string>();
  #adding = false;
  /** Those of them that a terminal's process changed last. */
  readonly #typed = new Set<string>();

  constructor(onFirstChange: () => void) {
    this.reset([]);
    this.volume.watchers.add((path) => {
      if (this.#adding || !isStored(path)) return;
      if (this.#changed.size === 0) queueMicrotask(() => this.#changed.size > 0 && onFirstChange());
      this.#changed.add(path);
      if (this.volume.terminalWrites) this.#typed.add(path);
      else this.#typed.delete(path);
    });
  }

  realPath(path: string): string | undefined {
    const ahead = (path.startsWith('/') ? path : absolute(path)).split('/').reverse();
    let here = '/';
    let links = 0;
    for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '' || name === '.') continue;
      const next = name === '..' ? parentOf(here) : childOf(here, name);
      const inode = this.volume.get(next);
      if (inode?.kind !== 'symlink') here = next;
      else if (++links > MAX_LINKS) return undefined;
      else {
        ahead.push(...inode.target.split('/').reverse());
        if (inode.target.startsWith('/')) here = '/';
      }
    }
    if (isTemporary(here)) return here;
    return here === WORKSPACE || isStored(here) ? relative(here) : undefined;
  }

  read(path: string): FileNode | undefined {
    const inode = this.volume.get(path === '' ? WORKSPACE : absolute(path));
    if (inode?.kind === 'file') this.volume.lend(inode);
    return inode && nodeOf(inode);
  }

  list(folder: string): FileInfo[] {
    const top = folder === '' ? WORKSPACE : absolute(folder);
    const found: FileInfo[] = [];
    this.volume.walk(top, (path, { kind }) => {
      if (path === top) return true;
      if (this.#isTransient(path)) return false;
      found.push({ path: relative(path), kind });
      return !UNLISTED.has(nameOf(path));
    });
    return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  apply(changes: FileChange[]): void {
    const writes = changes.map(writeOf);
    if (!this.#surelyFits(writes)) rehearse([...this.#everything(), ...writes]);
    for (const write of writes) this.volume.apply(write);
  }

  /** `before` runs once the files are known to fit. */
  reset(files: FileChange[], before?: () => void): void {
    const writes = [...systemFiles(), ...files.map(writeOf)];
    rehearse(writes);
    before?.();
    for (const name of [...this.volume.root.children.keys()]) {
      if (`/${name}` !== RUNTIME_FOLDER) this.volume.apply({ op: 'remove', path: `/${name}` });
    }
    for (const write of writes) this.volume.apply(write);
    this.#changed.clear();
  }

  add(files: FileChange[]): void {
    this.#adding = true;
    try {
      this.apply(files);
    } finally {
      this.#adding = false;
    }
  }

  takeChanges(): FileChange[] {
    const changes = this.peekChanges();
    this.#changed = new Set();
    this.#typed.clear();
    return changes;
  }

  peekChanges(): FileChange[] {
    const lasting = catchUp(this.volume, this.#changed).filter(
      ({ op, path }) => op !== 'put' || !this.#isTransient(path),
    );
    return lasting.map((write) => ({
      path: relative(write.path),
      node: write.op === 'put' ? nodeOf(write.entry) : null,
      ...(this.#typed.has(write.path) && { byTerminal: true }),
    }));
  }

  /** Python's caches and virtual environments are made again when they are needed, and are no part of the project. */
  #isTransient(path: string): boolean {
    const isVenv = (folder: string): boolean => {
      const scripts = this.volume.get(childOf(folder, 'bin'));
      return scripts?.kind === 'symlink' && scripts.target === PYTHON_SCRIPTS;
    };
    return (
      isPythonCache(path) || isVenv(path) || (VENV_ENTRIES.includes(nameOf(path)) && isVenv(parentOf(path)))
    );
  }

  /** An overestimate that spares an ordinary edit the cost of a rehearsal. */
  #surelyFits(writes: Write[]): boolean {
    let { paths, bytes } = this.volume;
    try {
      for (const write of writes) {
        if (write.op !== 'put') continue;
        paths += write.path.split('/').length;
        bytes += sizeOf(write.entry);
        checkLimits(paths, bytes, sizeOf(write.entry));
      }
      return true;
    } catch {
      return false;
    }
  }

  #everything(): Write[] {
    const writes: Write[] = [];
    this.volume.walk('/', (path, inode) => writes.push(this.volume.describe(path, inode)));
    return writes;
  }
}

/** Throws if the writes, made on an empty volume, end up past a limit. */
function rehearse(writes: Write[]): void {
  const volume = new Volume();
  let largest = 0;
  for (const write of writes) {
    volume.apply(write);
    if (write.op === 'put') largest = Math.max(largest, sizeOf(write.entry));
  }
  try {
    checkLimits(volume.paths, volume.bytes, largest);
  } catch (error) {
    const reason = /\((.*)\)/.exec(messageOf(error))?.[1];
    throw new Error(`The files do not fit: ${reason}. Nothing was changed.`, { cause: error });
  }
}

function systemFiles(): Write[] {
  const mtimeMs = Date.now();
  // process.execPath names this file, so that programs can start it.
  const node = encode('#!/bin/sh\nexec node "$@"\n');
  return [
    ...SYSTEM_FOLDERS.map((path): Write => ({
      op: 'put',
      path,
      entry: { kind: 'folder', mode: 0o755, mtimeMs },
    })),
    {
      op: 'put',
      path: `${RUNTIME_FOLDER}/node/bin/node`,
      entry: { kind: 'file', bytes: node, mode: 0o755, mtimeMs },
    },
  ];
}

const isTemporary = (path: string): boolean => path === TEMP_FOLDER || isBelow(path, TEMP_FOLDER);

const isInstalled = (path: string): boolean => path === PYTHON_PREFIX || isBelow(path, PYTHON_PREFIX);

const isStored = (path: string): boolean => isBelow(path, WORKSPACE) || isInstalled(path);

/** A client names the project's files from its root, Python's packages from PYTHON_LAYER, and /tmp's by their whole path. */
function absolute(path: string): string {
  if (isPythonLayerPath(path)) return PYTHON_PREFIX + path.slice(PYTHON_LAYER.length);
  return isTemporary(path) ? path : childOf(WORKSPACE, path);
}

function relative(path: string): string {
  if (isInstalled(path)) return PYTHON_LAYER + path.slice(PYTHON_PREFIX.length);
  return isTemporary(path) ? path : path.slice(WORKSPACE.length + 1);
}

function writeOf({ path: given, node }: FileChange): Write {
  const path = absolute(given);
  if (!isPlainPath(path)) {
    throw new Error(`"${given}" is not a plain path inside the workspace. Nothing was changed.`);
  }
  if (!node) return { op: 'remove', path };
  const mtimeMs = Date.now();
  if (node.kind !== 'file') {
    return { op: 'put', path, entry: { ...node, mode: node.kind === 'folder' ? 0o755 : 0o777, mtimeMs } };
  }
  const mode = node.executable ? 0o755 : 0o644;
  return { op: 'put', path, entry: { kind: 'file', bytes: node.bytes, mode, mtimeMs } };
}

function nodeOf(entry: Entry): FileNode {
  if (entry.kind === 'folder') return { kind: 'folder' };
  if (entry.kind === 'symlink') return { kind: 'symlink', target: entry.target };
  return { kind: 'file', bytes: ownBytes(entry.bytes), executable: (entry.mode & 0o100) !== 0 };
}
