export interface Line {
  text: string;
  /** A 'fence' opens or closes a block of 'code'. */
  kind: 'prose' | 'fence' | 'code';
}

export function linesOf(markdown: string): Line[] {
  let open: string | undefined;
  return markdown.split('\n').map((text) => {
    const fence = /^\s*(?:[-*+]\s+)?(`{3,}(?=[^`]*$)|~{3,})/.exec(text)?.[1];
    if (!fence || (open && !fence.startsWith(open))) return { text, kind: open ? 'code' : 'prose' };
    open = open ? undefined : fence;
    return { text, kind: 'fence' };
  });
}

export interface Section {
  title: string;
  /** Its subsections included. */
  lines: Line[];
}

/** The sections, of any level, whose title matches. Emoji and numbers in front of a title do not count. */
export function sectionsTitled(markdown: string, wanted: RegExp): Section[] {
  const lines = linesOf(markdown);
  const headings = lines.map((line, index) => headingOf(line, lines[index + 1]));
  return headings.flatMap((heading, start) => {
    if (!heading || !wanted.test(heading.title.replace(/^\P{L}+/u, ''))) return [];
    let end = start + 1;
    while (end < lines.length && (headings[end]?.level ?? Infinity) > heading.level) end++;
    return [{ title: heading.title, lines: lines.slice(start + 1, end) }];
  });
}

function headingOf(line: Line, next: Line | undefined): { level: number; title: string } | undefined {
  if (line.kind !== 'prose') return undefined;
  const text = line.text.trim();
  const hashes = /^#{1,6}(?!#)/.exec(text)?.[0];
  if (hashes) return { level: hashes.length, title: text.replaceAll('#', '').trim() };
  const underline = /^(=+|-{2,})$/.exec(next?.text.trim() ?? '')?.[0];
  if (underline && /^\p{L}/u.test(text)) return { level: underline.startsWith('=') ? 1 : 2, title: text };
  const bold = /^\*\*([^*`]+)\*\*:?$/.exec(text)?.[1];
  return bold ? { level: 7, title: bold } : undefined;
}
