import { counted } from '../../../common/words';
import { MAX_FILE_MEGABYTES, type Findings } from './scan';

const STOPPED = {
  full: 'There are more matches. Narrow the pattern or the path.',
  slow: 'The search took too long, and stopped early. Simplify the pattern or narrow the path.',
};

export function report(
  { lines, tooLarge, stopped }: Findings,
  searched: number,
  caveat: string | undefined,
): string {
  const remarks = [
    lines.length === 0 && !stopped && `No matches in ${counted(searched, 'file')}.`,
    caveat,
    stopped && STOPPED[stopped],
    tooLarge > 0 && `Files over ${MAX_FILE_MEGABYTES} MB were skipped: ${tooLarge}.`,
  ];
  return [...lines, ...remarks.filter(Boolean).map((remark) => `[${remark}]`)].join('\n');
}
