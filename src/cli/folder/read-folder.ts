import {
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isIgnored, parseGitignore, type Gitignore } from '../../../common/gitignore';
import { looksSecret } from '../../harness/policy/secrets';
import type { FileChange, FileNode } from '../../sandbox/sandbox';

/** The sandbox's limits. A test holds them equal. */
export const MAX_PATHS = 50_000;
export const MAX_BYTES = 256 * 2 ** 20;
export const MAX_FILE_BYTES = 64 * 2 ** 20;

export interface Folder {
  files: FileChange[];
  /** What was left out, and why. */
  notes: string[];
}

interface Found {
  path: string;
  stats: Stats;
}

interface Wanted {
  git: boolean;
  ignored: boolean;
  packages: boolean;
  /** Secret-looking files, even where they are ignored. */
  secrets: boolean;
}

/**
 * The whole folder where it fits. Otherwise `.git` is left out, and then what `.gitignore` lists.
 * 'source' leaves out both from the start, and `node_modules` too. 'source-and-secrets' adds an ignored `.env`,
 * since a link has to know its values to remove them from other files.
 */
export function readFolder(root: string, extent: 'all' | 'source' | 'source-and-secrets' = 'all'): Folder {
  const attempts =
    extent !== 'all'
      ? [{ git: false, ignored: false, left: [] }]
      : [
          { git: true, ignored: true, left: [] },
          { git: false, ignored: true, left: ['.git'] },
          { git: false, ignored: false, left: ['.git', 'what .gitignore lists, apart from node_modules'] },
        ];
  for (const { left, ...wanted } of attempts) {
    const notes = left.map((what) => `Left out ${what}, as the folder does not fit in the sandbox with it.`);
    const found = survey(
      root,
      { ...wanted, packages: extent === 'all', secrets: extent !== 'source' },
      notes,
    );
    if (found) return { files: found.flatMap((one) => load(root, one, notes)), notes };
  }
  throw new Error(
    `${root} does not fit in the sandbox, which holds ${MAX_PATHS.toLocaleString('en')} paths and ` +
      `${MAX_BYTES / 2 ** 20} MB, node_modules included. Choose a smaller folder with --dir.`,
  );
}

/** Sizes only, so that too large a folder is refused before any of it is read. */
function survey(root: string, wanted: Wanted, notes: string[]): Found[] | undefined {
  const found: Found[] = [];
  let bytes = 0;

  function visit(folder: string, inherited: Gitignore[]): boolean {
    const names = attempt(folder, notes, () => readdirSync(join(root, folder)).sort()) ?? [];
    const own = !wanted.ignored && names.includes('.gitignore') ? readIgnore(root, folder) : undefined;
    const rules = own ? [...inherited, own] : inherited;
    for (const name of names) {
      const path = folder + name;
      if ((name === '.git' && !wanted.git) || (name === 'node_modules' && !wanted.packages)) continue;
      const stats = attempt(path, notes, () => statOf(join(root, path)));
      if (!stats) continue;
      const asListed = stats.isDirectory() ? `${path}/` : path;
      const inPackages = path.split('/').includes('node_modules');
      const isSecret = wanted.secrets && stats.isFile() && looksSecret(path);
      if (!inPackages && !isSecret && isIgnored(asListed, rules)) continue;
      if (stats.isFile() && stats.size > MAX_FILE_BYTES) {
        notes.push(`Left out ${path}, which is larger than ${MAX_FILE_BYTES / 2 ** 20} MB.`);
        continue;
      }
      found.push({ path, stats });
      if (stats.isFile()) bytes += stats.size;
      if (found.length > MAX_PATHS || bytes > MAX_BYTES) return false;
      if (stats.isDirectory() && !visit(asListed, rules)) return false;
    }
    return true;
  }
  return visit('', []) ? found : undefined;
}

function readIgnore(root: string, folder: string): Gitignore | undefined {
  return attempt('', [], () => parseGitignore(folder, readFileSync(join(root, folder, '.gitignore'))));
}

/** Links are not followed, but for a `node_modules` that is shared with another checkout. */
function statOf(place: string): Stats {
  const stats = lstatSync(place);
  if (!stats.isSymbolicLink() || basename(place) !== 'node_modules') return stats;
  const target = attempt('', [], () => realpathSync(place));
  const shared = target && basename(target) === 'node_modules' && !place.startsWith(target);
  return shared ? statSync(place) : stats;
}

function load(root: string, { path, stats }: Found, notes: string[]): FileChange[] {
  const node = attempt(path, notes, () => nodeAt(root, path, stats));
  return node ? [{ path, node }] : [];
}

/** Undefined for a socket, a pipe or a device. */
export function nodeAt(root: string, path: string, stats: Stats): FileNode | undefined {
  const place = join(root, path);
  if (stats.isDirectory()) return { kind: 'folder' };
  if (stats.isFile())
    return { kind: 'file', bytes: readFileSync(place), executable: (stats.mode & 0o100) !== 0 };
  if (!stats.isSymbolicLink()) return undefined;
  const target = readlinkSync(place);
  // The folder lies elsewhere in the sandbox, where only a relative link still finds its way.
  const inside = isAbsolute(target) && `${target}${sep}`.startsWith(root + sep);
  return {
    kind: 'symlink',
    target: (inside ? relative(dirname(place), target) || '.' : target).replaceAll(sep, '/'),
  };
}

function attempt<Value>(path: string, notes: string[], read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    notes.push(
      `Left out ${path || '.'}, which could not be read (${(error as NodeJS.ErrnoException).code}).`,
    );
    return undefined;
  }
}
