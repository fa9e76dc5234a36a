import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Outside test data lies beside the checkout. Where it is absent, its suites skip with `skipReason`. */
export function sharedData(name) {
  const path = resolve('../shared/data', name);
  return { path, present: existsSync(path), skipReason: `../shared/data/${name} is absent` };
}
