import {
  orNothing,
  orThrow,
  type FileCalls,
  type Files,
  type Located,
  type Miss,
  type Stat,
  type Watcher,
} from '../../files/files.ts';
import { childOf, isInPackages, isPlainPath, nameOf, parentOf } from '../../files/paths.ts';
import { SIGNAL } from '../blocking-channel.ts';

const { load } = Atomics;
const MAX_REMEMBERED = 100_000;
/** Folders are listed only after this many lookups with no change to the packages, so never during an install. */
const MIN_LOOKUPS_TO_LIST = 32;
const MAX_LISTED = 600;

/** Lookups that are good for as long as one of the supervisor's counters stands still. */
class Lookups {
  readonly #signal: number;
  readonly #followed = new Map<string, Located | Miss>();
  readonly #unfollowed = new Map<string, Located | Miss>();
  /** By real path. Null for a folder that is too large to list. */
  readonly listings = new Map<string, Map<string, Stat> | null>();
  #version = -1;

  constructor(signal: number) {
    this.#signal = signal;
  }

  current(signals: Int32Array, followLast: boolean): Map<string, Located | Miss> {
    const known = followLast ? this.#followed : this.#unfollowed;
    const version = load(signals, this.#signal);
    if (version !== this.#version || known.size > MAX_REMEMBERED) {
      this.#followed.clear();
      this.#unfollowed.clear();
      this.listings.clear();
    }
    this.#version = version;
    return known;
  }
}

// Finding modules takes thousands of lookups, so those among packages outlast other writes, and the job too.
const inPackages = new Lookups(SIGNAL.packagesVersion);
const elsewhere = new Lookups(SIGNAL.filesVersion);

/** The supervisor's files, by blocking calls. Only names and attributes are remembered: each read and write asks. */
export function remoteFiles(
  calls: FileCalls,
  signals: Int32Array,
  watch: (watcher: Watcher) => () => void,
): Files {
  function lookUp(path: string, followLast: boolean): Located | Miss {
    const known =
      inPackages.current(signals, followLast).get(path) ?? elsewhere.current(signals, followLast).get(path);
    if (known) return known;
    const before = load(signals, SIGNAL.filesVersion);
    const result = fromListing(path) ?? calls.lookUp(path, followLast);
    const memory = (dependsOnPackagesAlone(path, result) ? inPackages : elsewhere).current(
      signals,
      followLast,
    );
    // Another process may have written since the answer was given.
    if (load(signals, SIGNAL.filesVersion) === before) memory.set(path, result);
    return result;
  }

  /** A package's files are looked up by the dozen, and one call can answer for a whole folder. */
  function fromListing(path: string): Located | Miss | undefined {
    const isQuiet = inPackages.current(signals, true).size >= MIN_LOOKUPS_TO_LIST;
    if (!isQuiet || !isPlainPath(path) || !isInPackages(path) || !isInPackages(parentOf(path)))
      return undefined;
    const parent = lookUp(parentOf(path), true);
    if (typeof parent === 'string') return parent;
    if (!parent.inode) return 'ENOENT';
    const folder = parent.path;
    if (parent.inode.kind !== 'folder' || !isInPackages(folder) || nameOf(folder) === 'node_modules')
      return undefined;
    const { listings } = inPackages;
    if (!listings.has(folder)) listings.set(folder, listingOf(folder));
    const listing = listings.get(folder);
    const inode = listing?.get(nameOf(path));
    return listing && inode?.kind !== 'symlink' ? { path: childOf(folder, nameOf(path)), inode } : undefined;
  }

  function listingOf(folder: string): Map<string, Stat> | null {
    try {
      const entries = calls.listStats(folder, MAX_LISTED);
      return entries && new Map(entries);
    } catch {
      // Another process has just removed it.
      return null;
    }
  }

  function dependsOnPackagesAlone(path: string, result: Located | Miss): boolean {
    if (!isInPackages(path) || path.includes('/..')) return false;
    if (typeof result !== 'string')
      return isInPackages(result.path) && !(result.inode && result.path.endsWith('/node_modules'));
    // A link to a package of the project's own may lead to the missing folder.
    const parent = lookUp(parentOf(path), true);
    return !orNothing(parent) && inPackages.current(signals, true).has(parentOf(path));
  }

  const own: Omit<Files, Exclude<keyof FileCalls, 'lookUp'>> = {
    lookUp,
    watch,
    find: (path, followLast = true) => orNothing(lookUp(path, followLast)),
    existing: (path, followLast = true) => orThrow(lookUp(path, followLast)),
  };
  return Object.setPrototypeOf(own, calls);
}
