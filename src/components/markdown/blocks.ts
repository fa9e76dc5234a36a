import type { MarkedToken, Token } from 'marked';
import { ShallowLexer } from '../../../common/shallow-lexer';

/** Finding emphasis can take quadratic time, so a longer paragraph stays plain text. */
const MAX_PARAGRAPH = 4000;

class BoundedLexer extends ShallowLexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (text.length <= MAX_PARAGRAPH) return super.inlineTokens(text, tokens);
    tokens.push({ type: 'text', raw: text, text });
    return tokens;
  }
}

function lex(text: string, breaks: boolean): MarkedToken[] & { links?: object } {
  try {
    return new BoundedLexer({ gfm: true, breaks }).lex(text) as MarkedToken[];
  } catch {
    // Nested too deeply.
    return [{ type: 'code', raw: text, text }];
  }
}

/** More text can still change a block, as when a list goes on after a blank line, but not one this far back. */
const OPEN_BLOCKS = 3;

/** Makes a reader for text that grows. It lexes only the end, and settled blocks keep their identity. */
export function blockReader(breaks = true): (text: string) => MarkedToken[] {
  let settled: MarkedToken[] = [];
  let settledText = '';
  return (source) => {
    const text = source.replace(/\r\n?/g, '\n');
    if (!text.startsWith(settledText)) [settled, settledText] = [[], ''];
    const tail = lex(text.slice(settledText.length), breaks);
    // A link's definition can change any block, however far back.
    if (Object.keys(tail.links ?? {}).length > 0) return [...lex(text, breaks)];
    const blocks = [...settled, ...tail];
    const boundary = blocks.slice(0, -OPEN_BLOCKS).findLastIndex(({ type }) => type === 'space') + 1;
    const done = blocks.slice(settled.length, boundary);
    const doneText = done.map(({ raw }) => raw).join('');
    if (text.startsWith(doneText, settledText.length)) {
      settled = [...settled, ...done];
      settledText += doneText;
    }
    return blocks;
  };
}

/** Only an absolute web or mail address becomes a link. */
export function safeHref(href: string): string | undefined {
  try {
    const url = new URL(href);
    return ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}
