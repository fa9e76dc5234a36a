import { isBelow, nameOf, parentOf } from '../../../../files/paths.ts';
import type { Callback, Program } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import { path } from '../path.ts';
import { optionsOf, pathOf } from './operations.ts';

interface WatchOptions {
  recursive?: boolean;
  persistent?: boolean;
  signal?: AbortSignal;
}

/** `fs.watch`, fed by the writes that reach this process's copy of the files, from whichever process. */
export function watch(
  { kernel, loop, cwd, builtin }: Program,
  target: unknown,
  ...rest: unknown[]
): EventEmitter & { close(): void } {
  const listener = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
  const {
    recursive,
    persistent = true,
    signal,
  } = optionsOf<WatchOptions>(rest[0] === listener ? undefined : rest[0]);
  const { volume } = kernel.files;
  const top = builtin<typeof import('node:fs')>('fs').realpathSync(path.resolve(cwd, pathOf(target)));
  const known = new Set<string>();
  const touched = new Set<string>();
  volume.walk(top, (below) => known.add(below) && (recursive || below === top));

  function report(): void {
    for (const changed of touched) {
      touched.delete(changed);
      const [was, is] = [known.delete(changed), volume.get(changed) !== undefined];
      if (is) known.add(changed);
      watcher.emit(
        'change',
        was && is ? 'change' : 'rename',
        changed === top ? nameOf(top) : path.relative(top, changed),
      );
    }
  }

  const onTouch = (changed: string): void => {
    if (changed !== top && !(recursive ? isBelow(changed, top) : parentOf(changed) === top)) return;
    if (touched.add(changed).size === 1) loop.defer(report);
  };
  const handle = loop.handle(persistent);
  const watcher = Object.assign(new EventEmitter(), {
    ref: () => (handle.ref(), watcher),
    unref: () => (handle.unref(), watcher),
    close() {
      volume.watchers.delete(onTouch);
      touched.clear();
      handle.close();
      loop.nextTick(() => watcher.emit('close'));
    },
  });
  volume.watchers.add(onTouch);
  if (listener) watcher.on('change', listener);
  signal?.addEventListener('abort', watcher.close);
  return watcher;
}
