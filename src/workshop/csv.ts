/** With a byte order mark, without which Excel misreads names with accents. */
export function toCsv(rows: (string | number)[][]): string {
  return `\uFEFF${rows.map((cells) => `${cells.map(csvCell).join(',')}\r\n`).join('')}`;
}

/** What a spreadsheet would take for a formula, a number, a date or a truth value, even in quotes. */
const NOT_TEXT =
  /^[^\p{L}]|^(true|false)\s*$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d/iu;

export function csvCell(value: string | number): string {
  if (typeof value === 'number') return String(value);
  // Where the separator is a semicolon, quotes are not honoured and a cell can start after one.
  const text = value.replace(/([;\t\r\n]\s*)(?=["=+@-])/g, "$1'");
  return `"${(NOT_TEXT.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}
