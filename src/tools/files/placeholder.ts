// A model that tires of copying writes a comment such as "// ... the rest stays the same" in place of code.

/** A comment, or a remark in brackets, to the end of its line. */
const REMARK = /(?:\/\/|\/\*|<!--|(?:^|\s)(?:#|--|;|%|\*)|^\s*[([<]|^\s*(?=\.{3}\s|…))(.*)/;
const ELLIPSIS = /(?:^|[\s(/*#[])(?:\.{3}|…)(?![\w$.[{])|\w(?:\.{3}|…)\W*$/;
const OPENING_ELLIPSIS = /^[\s/*#([]*(?:\.{3}|…)(?![\w$.[{])/;

const PART = String.raw`(?:code|file|functions?|methods?|class(?:es)?|imports?|exports?|tests?|cases|implementations?|contents?|logic|components?|module|routes|handlers|helpers|styles|rules|lines|sections?|body|config\w*|definitions|document|script|fields|properties|entries)`;
const OLD_PART = new RegExp(
  String.raw`\b(?:rest|remainder|remaining|existing|other|previous|original|earlier|unchanged)\b(?: \S+){0,3}? ${PART}\b`,
  'i',
);
const UNCHANGED =
  /\b(?:unchanged|unmodified|untouched|omitted|elided|(?:stays?|remains?|is|are|kept) (?:the same|as (?:is|it was|they were))|as (?:before|above)|go(?:es)? here)\b/i;
const SAYS_ONLY_THAT =
  /^\W*(?:(?:(?:the )?rest|everything else|all else|\w+)(?: is| stays| remains)? )?(?:unchanged|(?:the )?same(?: as (?:before|above))?|as before|no changes?(?: (?:here|below|above))?)\W*$|for brevity|^\W*(?:keep )?(?:the )?(?:rest of|existing|previous|original) (?:the |your )?(?:code|file|implementation)(?: here)?\W*$/i;

/** 'maybe' is a bare ellipsis, which has honest uses too. */
function verdictOn(line: string): 'yes' | 'maybe' | 'no' {
  if (/^\s*(?:\.{3}|…)\s*$|\{\s*(?:\.{3}|…)\s*\}/.test(line)) return 'maybe';
  const remark = line.length < 300 ? REMARK.exec(line)?.[1] : undefined;
  if (remark === undefined) return 'no';
  const [hasEllipsis, namesOldPart, saysUnchanged] = [ELLIPSIS, OLD_PART, UNCHANGED].map((sign) =>
    sign.test(remark),
  );
  const signs = [hasEllipsis, namesOldPart, saysUnchanged].filter(Boolean).length;
  if (signs >= 2 || SAYS_ONLY_THAT.test(remark)) return 'yes';
  return OPENING_ELLIPSIS.test(remark) ? 'maybe' : 'no';
}

const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim());
const hasWords = (line: string): boolean => /[\p{L}\d]/u.test(line);

/** Throws if the new text has a placeholder that the old one lacked, and lines of the old one are gone. */
export function refusePlaceholder(path: string, before: string, after: string): void {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const [old, kept] = [new Set(oldLines), new Set(newLines)];
  const lost = oldLines.filter(
    (line) => hasWords(line) && !kept.has(line) && verdictOn(line) === 'no',
  ).length;
  if (lost === 0) return;
  const shrinks = oldLines.filter(hasWords).length - newLines.filter(hasWords).length >= 2;
  const isPlaceholder = (line: string): boolean =>
    !old.has(line) && (verdictOn(line) === 'yes' || (shrinks && verdictOn(line) === 'maybe'));
  const placeholder = newLines.find(isPlaceholder);
  if (placeholder === undefined) return;
  throw new Error(
    `${JSON.stringify(placeholder)} looks like a placeholder. It would be written as it is, and the lines of ${path} that it stands for would be lost, so nothing was changed.\n` +
      'Change only the lines that need it with edit_file, or give all of the text. To delete code, leave no such comment.',
  );
}
