import type { Token, Tokens } from 'marked';
import { ShallowLexer } from '../../../common/shallow-lexer';
import { counted } from '../../../common/words';
import { Fault } from '../run/problem';

export interface Prediction {
  question: string;
  options: string[];
  /** The index of the right option. */
  answer: number;
  /** Shown after the run. */
  explanation: string;
}

/** A lesson's words, as markdown. */
export interface Prose {
  introduction: string;
  prediction?: Prediction;
  exercise: string;
  hints: string[];
  afterwards: string;
}

const PARTS = {
  predict: /^predict(ion)?$/,
  exercise: /^exercise$/,
  hints: /^hints?$/,
  afterwards: /^afterwards?$/,
};
type Part = keyof typeof PARTS | 'introduction';

/** Splits a lesson at its four known headings. Any other heading is part of the text. */
export function readProse(file: string, body: string, firstLine: number): Prose {
  const parts = new Map<Part, { line: number; tokens: Token[] }>();
  let open = { line: firstLine, tokens: [] as Token[] };
  let line = firstLine;
  parts.set('introduction', open);
  for (const token of blocksOf(file, body, firstLine)) {
    const part = partStartedBy(token);
    if (part && parts.has(part)) throw new Fault({ file, line, message: `There are two ${part} sections.` });
    if (part) parts.set(part, (open = { line, tokens: [] }));
    else open.tokens.push(token);
    line += token.raw.split('\n').length - 1;
  }

  const exercise = textOf(parts.get('exercise')?.tokens);
  if (!exercise) {
    const message = 'A lesson needs a "## Exercise" section that says what to write.';
    throw new Fault({ file, line: parts.get('exercise')?.line ?? firstLine, message });
  }
  const predict = parts.get('predict');
  return {
    introduction: textOf(parts.get('introduction')?.tokens),
    prediction: predict && predictionOf(predict.tokens, { file, line: predict.line }),
    exercise,
    hints: hintsOf(parts.get('hints')?.tokens ?? []),
    afterwards: textOf(parts.get('afterwards')?.tokens),
  };
}

/** Finding emphasis can take quadratic time, and only the blocks are needed here. */
class BlockLexer extends ShallowLexer {
  override inlineTokens(): Token[] {
    return [];
  }
}

/** Reading one list item or quote takes time by the square of its lines. */
const MAX_LINES = 5_000;

function blocksOf(file: string, body: string, line: number): Token[] {
  if (body.split(/\r\n?|\n/).length > MAX_LINES) {
    const message = `It has over ${counted(MAX_LINES, 'line')}. Split it into several lessons.`;
    throw new Fault({ file, line, message });
  }
  try {
    return new BlockLexer().lex(body);
  } catch {
    throw new Fault({ file, line, message: 'Its lists or quotes nest too deeply to be read.' });
  }
}

function partStartedBy(token: Token): Part | undefined {
  if (token.type !== 'heading') return undefined;
  const words = token.text.toLowerCase().replace(/^[\s*_]+|(?<![\s*_:.])[\s*_:.]+$/g, '');
  return (Object.keys(PARTS) as (keyof typeof PARTS)[]).find((part) => PARTS[part].test(words));
}

function textOf(tokens: Token[] = []): string {
  const shown = tokens.filter(({ type, raw }) => type !== 'html' || !/^\s*<!--[^]*-->\s*$/.test(raw));
  return shown
    .map(({ raw }) => raw)
    .join('')
    .trim();
}

const isList = (token: Token): token is Tokens.List => token.type === 'list';

function predictionOf(tokens: Token[], place: { file: string; line: number }): Prediction {
  const list = tokens.filter(isList).find(({ items }) => items.some(({ task }) => task));
  if (!list || list.items.length < 2 || list.items.filter(({ checked }) => checked).length !== 1) {
    const message =
      'A prediction needs a list of options: "- [x]" before the right one, "- [ ]" before the rest.';
    throw new Fault({ ...place, message });
  }
  return {
    question: textOf(tokens.slice(0, tokens.indexOf(list))),
    options: list.items.map(({ text }) => text.trim()),
    answer: list.items.findIndex(({ checked }) => checked),
    explanation: textOf(tokens.slice(tokens.indexOf(list) + 1)),
  };
}

/** One for each item of a list, and one for each paragraph outside it. Code stays with the hint before it. */
function hintsOf(tokens: Token[]): string[] {
  const hints: string[] = [];
  for (const token of tokens) {
    if (isList(token)) hints.push(...token.items.map(({ text }) => text.trim()));
    else if (token.type === 'code' && hints.length > 0) hints.push(`${hints.pop()}\n\n${token.raw.trim()}`);
    else hints.push(textOf([token]));
  }
  return hints.filter(Boolean);
}
