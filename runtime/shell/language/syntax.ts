import { parse, type ParsedScript, type Statement, type Word, type WordPart } from 'unbash';
import { withoutBom } from '../../../common/encodings.ts';
import { Fatal } from './shell.ts';

export function statementsOf(script: ParsedScript | undefined): readonly Statement[] {
  const error = script?.errors?.[0];
  if (error) throw new Fatal(`syntax error: ${error.message}`, 2);
  return script?.commands ?? [];
}

/** A script saved on Windows, which real bash would choke on. */
export function scriptText(saved: string): string {
  const text = withoutBom(saved);
  return /^[^\n]*\r\n/.test(text) ? text.replaceAll('\r\n', '\n') : text;
}

function literal(text: string, value = text): WordPart {
  return { type: 'Literal', pos: 0, end: 0, text, value };
}

export function partsOf(word: Word): readonly WordPart[] {
  return word.parts ?? [literal(word.text, word.value)];
}

/** The parts of source text that is one word. */
export function parseWord(text: string): readonly WordPart[] {
  if (/^[\w./-]*$/.test(text)) return [literal(text)];
  const command = parse(`: ${text.replace(/^#/, '\\#')}`).commands[0]?.command;
  const word = command?.type === 'Command' ? command.args[0] : undefined;
  return word?.type === 'Word' ? partsOf(word) : [literal(text)];
}

/** The parts of text in which only `$`, backquotes and backslashes are special, as in a heredoc. */
export function parseTemplate(text: string): readonly WordPart[] {
  const command = /[$`]/.test(text) ? parse(`: <<\x01\n${text}\n\x01`).commands[0]?.command : undefined;
  const heredoc = command?.type === 'Command' ? command.redirects[0] : undefined;
  const parts = heredoc?.type === 'HereDoc' ? heredoc.body.parts : undefined;
  const last = parts?.at(-1);
  if (parts && last?.type === 'Literal')
    return [...parts.slice(0, -1), literal(last.text, last.value.slice(0, -1))];
  return [literal(text, text.replace(/\\(?:([$`\\])|\n)/g, '$1'))];
}
