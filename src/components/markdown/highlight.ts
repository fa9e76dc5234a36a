import { highlightCode, tagHighlighter } from '@lezer/highlight';
import { COLOURS, languageOf } from '../files/languages';

export interface Span {
  text: string;
  /** The name of a colour token. */
  colour?: string;
}

const colours = tagHighlighter(COLOURS.map(({ tag, colour }) => ({ tag, class: colour })));

/** The editor's parser for a code fence's language. It gives text and colours, never HTML. */
export async function highlighterFor(name: string): Promise<((code: string) => Span[]) | undefined> {
  const parser = (await languageOf(`.${name}`))?.language.parser;
  if (!parser) return undefined;
  return (code) => {
    const spans: Span[] = [];
    const add = (text: string, classes = ''): void =>
      void spans.push({ text, colour: classes.split(' ').at(-1) || undefined });
    highlightCode(code, parser.parse(code), colours, add, () => add('\n'));
    return spans;
  };
}
