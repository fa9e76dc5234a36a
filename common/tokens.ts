export const CHARS_PER_TOKEN = 4;
export const IMAGE_TOKENS = 800;

/**
 * An estimate, since each model has its own tokenizer. Tokens break where the kind of character changes,
 * so hashes, numbers and scripts outside ASCII cost far more than their length suggests.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous: CharacterKind = 'space';
  for (let index = 0; index < text.length; index++) {
    const kind = kindOf(text.charCodeAt(index));
    const continuesWord = kind === 'lower' && previous === 'upper';
    tokens += kind === previous || continuesWord ? COST_WITHIN[kind] : COST_TO_START[kind];
    previous = kind;
  }
  return Math.ceil(Math.max(tokens, text.length / CHARS_PER_TOKEN));
}

/** A text's length in characters, with dense text counting for more. Limits on results are in this unit. */
export function weightOf(text: string): number {
  return estimateTokens(text) * CHARS_PER_TOKEN;
}

type CharacterKind = 'lower' | 'upper' | 'digit' | 'space' | 'symbol' | 'wide';
const COST_TO_START = { lower: 0.8, upper: 0.9, digit: 1.2, space: 0.1, symbol: 0.6, wide: 1 };
const COST_WITHIN = { lower: 0.06, upper: 0.3, digit: 0.4, space: 0.1, symbol: 0.25, wide: 0.9 };

function kindOf(code: number): CharacterKind {
  if (code >= 97 && code <= 122) return 'lower';
  if (code >= 65 && code <= 90) return 'upper';
  if (code >= 48 && code <= 57) return 'digit';
  if (code === 32) return 'space';
  return code > 127 ? 'wide' : 'symbol';
}
