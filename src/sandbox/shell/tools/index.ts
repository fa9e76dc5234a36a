import type { Tool } from '../call.ts';
import { npm, npx } from '../npm/npm.ts';
import { node } from '../programs.ts';
import { curl, wget } from './curl.ts';
import { date } from './date.ts';
import { FILE_CHANGE_TOOLS } from './file-changes.ts';
import { FILE_FACT_TOOLS } from './file-facts.ts';
import { grep } from './grep.ts';
import { LAUNCHERS } from './launchers.ts';
import { LINE_TOOLS } from './lines.ts';
import { ls } from './ls.ts';
import { MACHINE_TOOLS } from './machine.ts';
import { SLICE_TOOLS } from './slices.ts';
import { sort } from './sort.ts';

/** Tools whose code is fetched when one of them is first used. */
function lazily(names: string, load: () => Promise<Tool>): Record<string, Tool> {
  const tool: Tool = async (call) => (await load())(call);
  return Object.fromEntries(names.split(' ').map((name) => [name, tool]));
}

export const TOOLS: Record<string, Tool> = {
  ...FILE_CHANGE_TOOLS,
  ...FILE_FACT_TOOLS,
  ...LAUNCHERS,
  ...LINE_TOOLS,
  ...MACHINE_TOOLS,
  ...SLICE_TOOLS,
  ...{ curl, wget, date, grep, egrep: grep, fgrep: grep, ls, sort, node, npm, npx },
  ...lazily(
    'jq find sed awk diff column expand unexpand fold join split strings od file expr sha256sum',
    async () => (await import('./toolbox.ts')).runFromToolbox,
  ),
};
