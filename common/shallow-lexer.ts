import { Lexer, type Token, type TokensList } from 'marked';

const MAX_BLOCK_DEPTH = 50;

/** Throws on lists or quotes that nest too deeply. Marked reads the text again at each level, which can take seconds. */
export class ShallowLexer extends Lexer {
  #depth = 0;

  override blockTokens(text: string, tokens?: Token[], lastParagraphClipped?: boolean): TokensList {
    if (this.#depth++ > MAX_BLOCK_DEPTH) throw new RangeError('The markdown nests too deeply.');
    const blocks = super.blockTokens(text, tokens as TokensList, lastParagraphClipped);
    this.#depth--;
    return blocks as TokensList;
  }
}
