const WIDE = /\p{Emoji_Presentation}|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/u;
// eslint-disable-next-line no-control-regex -- a colour code takes no room
const COLOUR = /\x1b\[[\d;]*m/g;

export function widthOf(char: string): number {
  return /\p{M}/u.test(char) ? 0 : WIDE.test(char) ? 2 : 1;
}

/** Where the cursor is after this text. A full row leaves it past the last column. */
function placeAfter(text: string, cols: number): { row: number; column: number } {
  let [row, column] = [0, 0];
  for (const char of text.replace(COLOUR, '')) {
    const width = char === '\n' ? 0 : widthOf(char);
    if (char === '\n' || column + width > cols) [row, column] = [row + 1, 0];
    column += width;
  }
  return { row, column };
}

/** Keeps the line being edited drawn below whatever else is printed. */
export class Screen {
  cols: number;
  readonly #send: (text: string) => void;
  #line: { before: string; after: string } | undefined;
  #cursorRow = 0;
  #atLineStart = true;

  constructor(cols: number, send: (text: string) => void) {
    this.cols = cols;
    this.#send = (text) => send(text.replace(/\r?\n/g, '\r\n'));
  }

  #erased(): string {
    return this.#line ? `${this.#cursorRow > 0 ? `\x1b[${this.#cursorRow}A` : ''}\r\x1b[J` : '';
  }

  print(text: string): void {
    if (text === '') return;
    const line = this.#line;
    this.#send(this.#erased() + text);
    this.#line = undefined;
    this.#atLineStart = /(\n|\[\d?[HJ])$/.test(text.replace(COLOUR, ''));
    if (line) this.draw(line.before, line.after);
  }

  /** Shows the prompt and the line, with the cursor between `before` and `after`. */
  draw(before: string, after: string): void {
    const shown = this.#line;
    const [cursor, end] = [placeAfter(before, this.cols), placeAfter(before + after, this.cols)];
    for (const place of [cursor, end])
      if (place.column === this.cols) Object.assign(place, { row: place.row + 1, column: 0, full: true });
    const wrap = 'full' in end ? '\n' : '';
    if (shown && shown.after === '' && after === '' && before.startsWith(shown.before)) {
      this.#send(before.slice(shown.before.length) + (before === shown.before ? '' : wrap));
    } else {
      const back = `${end.row > cursor.row ? `\x1b[${end.row - cursor.row}A` : ''}\x1b[${cursor.column + 1}G`;
      this.#send(
        this.#erased() + (this.#atLineStart ? '' : '\n') + before + after + wrap + (after === '' ? '' : back),
      );
    }
    [this.#line, this.#cursorRow, this.#atLineStart] = [{ before, after }, cursor.row, true];
  }

  /** Leaves the line on the screen, and moves below it. */
  commit(ending = ''): void {
    if (this.#line) this.draw(this.#line.before + this.#line.after + ending, '');
    this.#line = undefined;
    this.print('\n');
  }

  /** The terminal has rewrapped what it shows. */
  resize(cols: number): void {
    this.cols = Math.max(cols, 2);
    this.#cursorRow = placeAfter(`${this.#line?.before ?? ''} `, this.cols).row;
  }
}
