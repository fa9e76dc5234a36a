import type { Config } from './config.ts';
import type { Entry } from './tree.ts';

/** An optional package made for one system. It holds native code, which cannot run here. */
export const isForPlatform = (entry: Entry): boolean =>
  !!(entry.optional || entry.devOptional) && !!(entry.os ?? entry.cpu);

function allows(list: string[] | undefined, value: string | undefined): boolean {
  if (!list || list.includes('any')) return true;
  if (value === undefined || list.includes(`!${value}`)) return false;
  return list.includes(value) || list.every((item) => item.startsWith('!'));
}

/**
 * Whether it is for the machine that npm's `os`, `cpu` and `libc` settings describe. The command line sets them
 * when it will copy node_modules back. Without them no native code is downloaded.
 */
export function suitsTarget(entry: Entry, config: Config): boolean {
  return (
    config('os') !== undefined &&
    (['os', 'cpu', 'libc'] as const).every((key) => allows(entry[key], config(key)))
  );
}
