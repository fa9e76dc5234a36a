import type { Config } from './config.ts';
import type { Exports } from './context.ts';
import type { Lifecycle, Rules } from './execute.ts';
import type { Modules } from './modules.ts';
import type { PrettyFormat, Snapshots } from './snapshots.ts';

export interface FileSetting {
  file: string;
  config: Config;
  /** describe, test and the hooks. */
  declarations: Exports;
  snapshots: Snapshots;
  rules: Rules;
}

/** Jest's or Vitest's API, set up for one test file. */
export interface FileApi extends Lifecycle {
  modules: Modules;
  globals: Exports;
  /** Undoes the file's spies, stubs and fake timers. */
  tearDown(): void;
}

/** What the stand-in takes from the project's own Jest or Vitest. */
export interface Flavour {
  /** The packages in use, for the notice. */
  builtOn: string;
  pretty: PrettyFormat;
  /** Writes a value into a test's title. */
  show(value: unknown): string;
  forFile(setting: FileSetting): FileApi;
}

/** Names what is missing when it is used, where `undefined` would only puzzle. */
export function complete<Api extends object>(name: string, api: Api): Api {
  return new Proxy(api, {
    get(target, key) {
      if (key in target || typeof key === 'symbol' || /^(then|__esModule|default|toJSON)$/.test(key))
        return Reflect.get(target, key);
      throw new Error(`${name}.${key} is not in this stand-in. The real runner works in WebContainer.`);
    },
  });
}
