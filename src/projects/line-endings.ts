/** In a 'mixed' file each CR stays in the text, where it can be seen, so that no line's ending changes. */
export type LineEndings = 'LF' | 'CRLF' | 'mixed';

export function forEditor(text: string): { shown: string; endings: LineEndings } {
  const endings = !text.includes('\r') ? 'LF' : /\r(?!\n)|(?<!\r)\n/.test(text) ? 'mixed' : 'CRLF';
  return { shown: endings === 'CRLF' ? text.replaceAll('\r\n', '\n') : text, endings };
}

export function forSaving(shown: string, endings: LineEndings): string {
  return endings === 'CRLF' ? shown.replaceAll('\n', '\r\n') : shown;
}
