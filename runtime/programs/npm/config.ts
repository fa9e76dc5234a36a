import { withoutBom } from '../../../common/encodings.ts';
import type { Call } from '../../shell/call.ts';
import { readTextIfThere } from '../../shell/files.ts';
import type { Options } from '../../shell/options.ts';
import { joinPath } from '../../shell/paths.ts';

/** One of npm's settings, by its long name. A flag without a value reads as 'true'. */
export type Config = (key: string) => string | undefined;

/** The command line wins over `npm_config_` variables, and those over the project's .npmrc. */
export async function readConfig(call: Call, root: string, options?: Options): Promise<Config> {
  const text = withoutBom((await readTextIfThere(call.fs, joinPath(root, '.npmrc'))) ?? '');
  const lines = text.matchAll(/^[ \t]*([\w-]+)[ \t]*(?:=[ \t]*["']?([^\s"';#]*))?/gm);
  const file = new Map(Array.from(lines, ([, key, value = 'true']) => [key, value]));
  return (key) => {
    if (options?.has(`no-${key}`)) return 'false';
    if (options?.has(key)) return options.get(key) || 'true';
    const variable = `npm_config_${key.replaceAll('-', '_')}`;
    return call.env[variable] ?? call.env[variable.toUpperCase()] ?? file.get(key);
  };
}
