import type { Watcher } from '../../../../files/files.ts';
import { nameOf, parentOf } from '../../../../files/paths.ts';
import type { Callback, Program } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import { path } from '../path.ts';
import { optionsOf, pathOf } from './operations.ts';
import { Stats } from './values.ts';

interface WatchOptions {
  recursive?: boolean;
  persistent?: boolean;
  signal?: AbortSignal;
}

type Handle = EventEmitter & { close(): void };

interface Watching {
  watch(target: unknown, ...rest: unknown[]): Handle;
  watchFile(target: unknown, ...rest: unknown[]): Handle;
  unwatchFile(target: unknown, listener?: Callback): void;
}

/** `fs.watch` and `fs.watchFile`, which hear of writes by any process. */
export function createWatching(program: Program): Watching {
  const { kernel, loop, builtin } = program;
  /** By the path watched, since a dev server watches thousands. */
  const watchers = new Map<string, Set<Watcher>>();
  const byFile = new Map<string, Handle>();
  let listening = false;

  const dispatch: Watcher = (changed, how) => {
    for (let above = changed; ; above = parentOf(above)) {
      for (const watcher of watchers.get(above) ?? []) watcher(changed, how);
      if (above === '/') return;
    }
  };

  /** Reports each changed path once, however many writes a burst made to it. */
  function open(
    top: string,
    options: WatchOptions,
    report: (handle: Handle, ...change: Parameters<Watcher>) => void,
  ): Handle {
    const changes = new Map<string, Parameters<Watcher>[1]>();
    const watcher: Watcher = (changed, how) => {
      if (!options.recursive && changed !== top && parentOf(changed) !== top) return;
      if (changes.size === 0) {
        loop.defer(() => changes.forEach((kind, each) => changes.delete(each) && report(handle, each, kind)));
      }
      if (changes.get(changed) !== 'rename') changes.set(changed, how);
    };
    const life = loop.handle(options.persistent ?? true);
    const handle = Object.assign(new EventEmitter(), {
      ref: () => (life.ref(), handle),
      unref: () => (life.unref(), handle),
      close() {
        watchers.get(top)?.delete(watcher);
        changes.clear();
        life.close();
        loop.nextTick(() => handle.emit('close'));
      },
    });
    watchers.set(top, (watchers.get(top) ?? new Set()).add(watcher));
    if (!listening) kernel.files.watch(dispatch);
    listening = true;
    options.signal?.addEventListener('abort', handle.close);
    return handle;
  }

  const absolute = (target: unknown): string => path.resolve(program.cwd, pathOf(target));

  function withListener(rest: unknown[], make: (options: WatchOptions) => Handle): Handle {
    const listener = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
    const handle = make(optionsOf<WatchOptions>(rest[0] === listener ? undefined : rest[0]));
    return listener ? handle.on('change', listener) : handle;
  }

  function followFile(file: string, options: WatchOptions): Handle {
    const statNow = (): Stats => new Stats(kernel.files.find(file)?.inode);
    const real = kernel.files.find(file)?.path ?? file;
    let last = statNow();
    const handle = open(real, options, (_, changed) => {
      if (changed === real) handle.emit('change', ...[last, (last = statNow())].reverse());
    });
    byFile.set(file, handle);
    return handle;
  }

  return {
    watch: (target, ...rest) =>
      withListener(rest, (options) => {
        const top = builtin<typeof import('node:fs')>('fs').realpathSync(absolute(target));
        return open(top, options, (handle, changed, how) =>
          handle.emit('change', how, changed === top ? nameOf(top) : path.relative(top, changed)),
        );
      }),
    watchFile: (target, ...rest) =>
      withListener(rest, (options) => byFile.get(absolute(target)) ?? followFile(absolute(target), options)),
    unwatchFile(target, listener) {
      const handle = byFile.get(absolute(target));
      if (listener && handle?.off('change', listener).listenerCount('change')) return;
      handle?.close();
      byFile.delete(absolute(target));
    },
  };
}
