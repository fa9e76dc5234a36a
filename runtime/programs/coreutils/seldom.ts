import type { Tool } from '../../shell/call.ts';
import { cmp, diff } from './diff/diff.ts';
import { patch } from './diff/patch.ts';
import { gzip, tar } from './archives.ts';
import { awk } from './awk/awk.ts';
import { bc } from './bc.ts';
import { checksum, hexdump, od, xxd } from './bytes.ts';
import { expr } from './expr.ts';
import { file } from './files/file.ts';
import { column, expand, fold, join, split, strings } from './layout.ts';
import { PROCESS_TOOLS } from './process-tools.ts';
import { rg } from './rg.ts';

/** The tools that most sessions never need, as one chunk. */
export const SELDOM_TOOLS = {
  ...{ awk, gawk: awk, bc, cmp, diff, patch, rg, hexdump, od, xxd, tar, gzip, gunzip: gzip, zcat: gzip },
  ...{ md5sum: checksum, sha1sum: checksum, sha256sum: checksum, sha512sum: checksum, shasum: checksum },
  ...{ column, expand, fold, join, split, strings, file, expr },
  ...PROCESS_TOOLS,
} satisfies Record<string, Tool>;
