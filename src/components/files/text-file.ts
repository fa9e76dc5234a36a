/** How a file is saved, apart from what the editor shows of it. */
export interface TextFormat {
  bom: boolean;
  /** In a 'mixed' file each CR stays in the text, where it can be seen, so that no line's ending changes. */
  endings: 'LF' | 'CRLF' | 'mixed';
}

export function forEditor(text: string): { shown: string; format: TextFormat } {
  const bom = text.startsWith('\ufeff');
  const body = bom ? text.slice(1) : text;
  const endings = !body.includes('\r') ? 'LF' : /\r(?!\n)|(?<!\r)\n/.test(body) ? 'mixed' : 'CRLF';
  return { shown: endings === 'CRLF' ? body.replaceAll('\r\n', '\n') : body, format: { bom, endings } };
}

export function forSaving(shown: string, { bom, endings }: TextFormat): string {
  return (bom ? '\ufeff' : '') + (endings === 'CRLF' ? shown.replaceAll('\n', '\r\n') : shown);
}
