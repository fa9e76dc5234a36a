import { messageOf } from '../../../common/errors';

export interface Pattern {
  /** Where in the line it first matches, or -1. */
  indexIn(line: string): number;
  /** Set where the pattern could not be taken as it was meant. */
  caveat?: string;
}

const SPECIAL = /[\\^$.*+?()[\]{}|]/g;

/**
 * Unless asked otherwise, letter case counts only in a pattern that has a capital. JavaScript's own engine backtracks, and one
 * `(a+)+$` would hang the worker where no Stop reaches it; RE2 takes time in step with the text.
 */
export async function compilePattern(source: string, ignoreCase?: boolean): Promise<Pattern> {
  const anyCase = ignoreCase ?? !/\p{Lu}/u.test(source.replace(/\\./g, ''));
  if (source.search(SPECIAL) < 0) return plainText(source, anyCase);

  const { RE2JS } = await import('re2js');
  try {
    const regex = RE2JS.compile(RE2JS.translateRegExp(source), anyCase ? RE2JS.CASE_INSENSITIVE : 0);
    return {
      indexIn(line) {
        // Asking whether is much faster than asking where.
        const matcher = regex.test(line) ? regex.matcher(line) : undefined;
        return matcher?.find() ? matcher.start() : -1;
      },
    };
  } catch (error) {
    const caveat = `Searched as plain text, since it is no RE2 pattern (${messageOf(error)}).`;
    return { ...plainText(source, anyCase), caveat };
  }
}

function plainText(text: string, anyCase: boolean): Pattern {
  const regex = new RegExp(text.replace(SPECIAL, '\\$&'), anyCase ? 'i' : '');
  return { indexIn: (line) => line.search(regex) };
}
