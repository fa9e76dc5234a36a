import { FileSystem } from '../../files/file-system.ts';
import type { FileCalls, Watcher } from '../../files/files.ts';
import { guardsFor } from '../../files/guards.ts';
import type { Volume, Write } from '../../files/volume.ts';
import type { Offers } from '../protocol.ts';
import { FILE_ARGUMENTS } from './check-call.ts';
import type { JobCalls, Runner } from './pool.ts';

type Calls = FileCalls & Pick<JobCalls, 'copyWrite' | 'watchFiles'>;

/** One job's access to the files. Its open files and its watching end with it. */
export function openFiles(
  volume: Volume,
  runner: Runner,
  { offers, inTerminal }: { offers: Offers; inTerminal: boolean },
): { calls: Calls; close(): void } {
  const guards = guardsFor(runner.program, volume, offers.denyRules);
  const files = new FileSystem(volume, guards);
  const changes: Parameters<Watcher>[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;

  const watcher: Watcher = (...change) => {
    if (changes.push(change) === 1)
      timer = setTimeout(() => runner.link.tell.filesChanged(changes.splice(0)));
  };
  function attributed(call: (...args: never[]) => unknown): typeof call {
    if (!inTerminal) return call;
    return (...args) => {
      volume.terminalWrites = true;
      try {
        return call(...args);
      } finally {
        volume.terminalWrites = false;
      }
    };
  }
  const names = Object.keys(FILE_ARGUMENTS) as (keyof FileCalls)[];
  return {
    calls: {
      ...(Object.fromEntries(
        names.map((name) => [name, attributed(files[name].bind(files))]),
      ) as unknown as FileCalls),
      copyWrite: attributed((write: Write) =>
        runner.replica?.accept(write, guards.check),
      ) as Calls['copyWrite'],
      watchFiles: () => void files.watch(watcher),
    },
    close() {
      clearTimeout(timer);
      volume.watchers.delete(watcher);
    },
  };
}
