import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { formatBytes } from '../../../common/words';
import { isIgnored, parseGitignore, type Gitignore } from '../../../common/gitignore';
import { isPackagePath } from '../../../common/package-path';
import { isPythonCache, VENV_MARKER } from '../../../common/python-paths';
import { looksSecret } from '../../harness/policy/secrets';
import { LIMITS, type FileChange, type FileNode } from '../../../runtime/contract';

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
  /** Python's, such as `__pycache__`. */
  caches: boolean;
  /** Secret-looking files, even where they are ignored. */
  secrets: boolean;
}

/**
 * The whole folder where it fits. Otherwise `.git` is left out, and then what `.gitignore` lists.
 * 'source' leaves out both from the start, and `node_modules` too. 'source-and-secrets' adds an ignored `.env`,
 * since a link has to know its values to remove them from other files.
 */
type Extent = 'all' | 'all-but-packages' | 'source' | 'source-and-secrets';

export function readFolder(root: string, extent: Extent = 'all'): Folder {
  const notes: string[] = [];
  return { files: [...openFolder(root, extent, (note) => notes.push(note))], notes };
}

/**
 * Each pass over it reads the files from the disk again, one at a time and with the packages last.
 * `onNote` and `onRead` hear of the first pass only.
 */
export function openFolder(
  root: string,
  extent: Extent,
  onNote: (note: string) => void,
  onRead?: (file: FileChange) => void,
): Iterable<FileChange> {
  const { found, notes } = surveyToFit(root, extent) ?? refuse(root, extent);
  notes.forEach((note) => onNote(note));
  const ordered = [false, true].flatMap((last) => found.filter(({ path }) => isPackagePath(path) === last));
  let passes = 0;
  return {
    *[Symbol.iterator]() {
      const isFirst = passes++ === 0;
      for (const { path, stats } of ordered) {
        const failures: string[] = [];
        const node = attempt(path, failures, () => nodeAt(root, path, stats));
        if (isFirst && failures[0]) onNote(failures[0]);
        if (isFirst && node) onRead?.({ path, node });
        if (node) yield { path, node };
      }
    },
  };
}

function surveyToFit(root: string, extent: Extent): { found: Found[]; notes: string[] } | undefined {
  const attempts = extent.startsWith('source')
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
      {
        ...wanted,
        packages: extent === 'all',
        caches: extent.startsWith('all'),
        secrets: extent !== 'source',
      },
      notes,
    );
    if (found) return { found, notes };
  }
  return undefined;
}

function refuse(root: string, extent: Extent): never {
  const advice =
    extent === 'all' && surveyToFit(root, 'all-but-packages')
      ? 'It fits without node_modules: add --no-node-modules, and install in the sandbox what is needed.'
      : 'Choose a smaller folder with --dir.';
  const limits = `${LIMITS.paths.toLocaleString('en')} paths and ${formatBytes(LIMITS.workspaceBytes)}`;
  throw new Error(`${root} does not fit in the sandbox, which holds ${limits}. ${advice}`);
}

/** Sizes only, so that too large a folder is refused before any of it is read. */
function survey(root: string, wanted: Wanted, notes: string[]): Found[] | undefined {
  const found: Found[] = [];
  /** Only the mode is needed later, and a Stats object for each of 150,000 paths would take much memory. */
  const byMode = new Map<number, Stats>();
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
      const inPackages = isPackagePath(path);
      if (!wanted.caches && isPythonCache(name)) continue;
      // A virtual environment holds this machine's Python, which cannot run in the sandbox.
      if (!stats.isFile() && !inPackages && existsSync(join(root, path, VENV_MARKER))) continue;
      const asListed = stats.isDirectory() ? `${path}/` : path;
      const isSecret = wanted.secrets && stats.isFile() && looksSecret(path);
      if (!inPackages && !isSecret && isIgnored(asListed, rules)) continue;
      if (stats.isFile() && stats.size > LIMITS.fileBytes) {
        notes.push(`Left out ${path}, which is larger than ${formatBytes(LIMITS.fileBytes)}.`);
        continue;
      }
      if (!byMode.has(stats.mode)) byMode.set(stats.mode, stats);
      found.push({ path, stats: byMode.get(stats.mode) ?? stats });
      if (stats.isFile()) bytes += stats.size;
      if (found.length > LIMITS.paths || bytes > LIMITS.workspaceBytes) return false;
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
