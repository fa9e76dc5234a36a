import { styleText } from 'node:util';
import { listOf, counted } from '../../common/words';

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

/** Installed packages are counted and not named, or they would crowd out the project's own files. */
export function listedChanges(paths: string[]): string {
  const own = paths.filter((path) => !path.split('/').includes('node_modules'));
  const installed = paths.length - own.length;
  if (installed === 0) return listed(own);
  const count = `${counted(installed, 'file')} in node_modules`;
  return own.length === 0 ? count : `${listed(own)}, with ${count}`;
}
