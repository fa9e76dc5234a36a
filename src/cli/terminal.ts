import { styleText } from 'node:util';
import { listOf } from '../../common/words';

// eslint-disable-next-line no-control-regex -- control characters are the subject here
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text from a model or a file, with all that a terminal would obey spelled out. JSON stays the same JSON. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROLS, escaped);
}

export type Style = 'dim' | 'bold' | 'red' | 'green' | 'yellow';

/** A line for the user, on stderr. */
export function say(text: string, style?: Style): void {
  const coloured = style && process.stderr.isTTY && process.stderr.hasColors();
  process.stderr.write(`${coloured ? styleText(style, inert(text)) : inert(text)}\n`);
}

/** As many as suit one line. */
export const listed = (names: string[]): string => listOf(names, 5);
