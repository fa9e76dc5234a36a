/* eslint-disable no-control-regex -- control characters are the subject here */

/** Colours and cursor moves (CSI), then titles and links (OSC). */
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;

/** Controls but tab and newline, and the marks that hide or reorder the text around them. */
const UNSEEN = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

/** Spells out what would be invisible, so that a command or a diff reads as it will act. */
export function revealed(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSEEN, (character) => {
    const code = character.codePointAt(0) ?? 0;
    if (code < 0x20) return String.fromCodePoint(0x2400 + code);
    return `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

/** A program's output as plain text. */
export function plainOutput(text: string): string {
  return revealed(text.replace(ESCAPES, '').replace(/\r+\n?/g, '\n'));
}
