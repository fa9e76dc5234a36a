import type { Tool } from '../../shell/call.ts';
import { curl, wget } from './curl.ts';
import { date } from './date.ts';
import { find } from './files/find.ts';
import { grep } from './grep.ts';
import { ls } from './ls.ts';
import { sed } from './sed/sed.ts';
import { sort } from './sort.ts';

/** The larger of the usual tools, as one chunk. A first test run needs none of them. */
export const EVERYDAY_TOOLS = {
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
