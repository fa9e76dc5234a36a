import { orNothing, orThrow, type FileCalls, type Files, type Watcher } from '../../files/files.ts';
import { SIGNAL } from '../blocking-channel.ts';

const { load } = Atomics;

/** The supervisor's files, by blocking calls. Only lookups are remembered, and only until anything changes. */
export function remoteFiles(
  calls: FileCalls,
  signals: Int32Array,
  watch: (watcher: Watcher) => () => void,
): Files {
  const [followed, unfollowed] = [new Map(), new Map()] as Map<string, ReturnType<FileCalls['lookUp']>>[];
  let version = -1;

  const lookUp: FileCalls['lookUp'] = (path, followLast) => {
    const now = load(signals, SIGNAL.filesVersion);
    if (now !== version) for (const known of [followed, unfollowed]) known?.clear();
    version = now;
    const known = followLast ? followed : unfollowed;
    const result = known?.get(path) ?? calls.lookUp(path, followLast);
    known?.set(path, result);
    return result;
  };

  const own: Omit<Files, Exclude<keyof FileCalls, 'lookUp'>> = {
    lookUp,
    watch,
    find: (path, followLast = true) => orNothing(lookUp(path, followLast)),
    existing: (path, followLast = true) => orThrow(lookUp(path, followLast)),
  };
  return Object.setPrototypeOf(own, calls);
}
