import type { Tool } from '../../shell/call.ts';
import { curl, wget } from './curl.ts';
import { date } from './date.ts';
import { FILE_CHANGE_TOOLS } from './files/changes.ts';
import { FILE_FACT_TOOLS } from './files/facts.ts';
import { find } from './files/find.ts';
import { TRANSFER_TOOLS } from './files/transfers.ts';
import { grep } from './grep.ts';
import { LINE_TOOLS } from './lines.ts';
import { ls } from './ls.ts';
import { sed } from './sed/sed.ts';
import { SLICE_TOOLS } from './slices.ts';
import { sort } from './sort.ts';

/** The usual tools, as one chunk. A first test run needs none of them. */
export const EVERYDAY_TOOLS = {
  ...FILE_CHANGE_TOOLS,
  ...TRANSFER_TOOLS,
  ...FILE_FACT_TOOLS,
  ...LINE_TOOLS,
  ...SLICE_TOOLS,
  curl,
  wget,
  date,
  find,
  grep,
  egrep: grep,
  fgrep: grep,
  ls,
  sed,
  sort,
} satisfies Record<string, Tool>;
