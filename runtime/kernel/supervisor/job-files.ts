import { FileSystem } from '../../files/file-system.ts';
import type { FileCalls, Watcher } from '../../files/files.ts';
import { refuseRuntimeFolder } from '../../files/read-only.ts';
import type { Volume } from '../../files/volume.ts';
import { FILE_ARGUMENTS } from './check-call.ts';
import type { JobCalls, Runner } from './pool.ts';

type Calls = FileCalls & Pick<JobCalls, 'copyWrite' | 'watchFiles'>;

/** One job's access to the files. Its open files and its watching end with it. */
export function openFiles(volume: Volume, runner: Runner): { calls: Calls; close(): void } {
  const check = runner.program === 'shell' ? undefined : refuseRuntimeFolder;
  const files = new FileSystem(volume, { check });
  const changes: Parameters<Watcher>[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  const watcher: Watcher = (...change) => {
    if (changes.push(change) === 1)
      timer = setTimeout(() => runner.link.tell.filesChanged(changes.splice(0)));
  };
  const names = Object.keys(FILE_ARGUMENTS) as (keyof FileCalls)[];
  return {
    calls: {
      ...(Object.fromEntries(names.map((name) => [name, files[name].bind(files)])) as unknown as FileCalls),
      copyWrite: (write) => runner.replica?.accept(write, check),
      watchFiles: () => void files.watch(watcher),
    },
    close() {
      clearTimeout(timer);
      volume.watchers.delete(watcher);
    },
  };
}
