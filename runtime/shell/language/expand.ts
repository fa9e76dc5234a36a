import type { Word, WordPart } from 'unbash';
import { Failure } from '../errors.ts';
import { expandGlob, hasWildcard } from '../glob.ts';
import { fromByte } from '../text.ts';
import { calculate } from './arithmetic.ts';
import { expandBraces } from './braces.ts';
import { DEFAULT_IFS, patternOf, type Piece, splitFields, textOf } from './fields.ts';
import { expandParameter } from './parameters.ts';
import type { Shell } from './shell.ts';
import { substituteCommand, substituteProcess } from './substitution.ts';
import { parseTemplate, partsOf } from './syntax.ts';

function unquotedPieces(text: string): Piece[] {
  return text.split(/\\(.)/su).flatMap((piece, index): Piece[] => {
    if (index % 2 === 0) return [{ kind: 'typed', text: piece }];
    return piece === '\n' ? [] : [{ kind: 'quoted', text: piece }];
  });
}

async function expandPart(shell: Shell, part: WordPart, quoted: boolean): Promise<Piece[]> {
  const result = (text: string): Piece[] => [{ kind: quoted ? 'quoted' : 'expanded', text }];
  const enclose = async (open: string, inner: readonly WordPart[], close: string): Promise<Piece[]> => [
    { kind: 'typed', text: open },
    ...(await expandParts(shell, inner, quoted)),
    { kind: 'typed', text: close },
  ];
  const operand = (word: Word, inQuotes: boolean): Promise<Piece[]> => expandPieces(shell, word, inQuotes);
  switch (part.type) {
    case 'Literal':
      return quoted ? result(part.value) : unquotedPieces(part.text);
    case 'SingleQuoted':
      return [{ kind: 'quoted', text: part.value }];
    case 'AnsiCQuoted': {
      // In $'\xc3\xa9' the escapes are bytes, not characters.
      const spellsBytes = /\\(x[89a-f]|[23][0-7]{2})/i.test(part.text) && !/[^ -~]|\\u/i.test(part.text);
      return [
        {
          kind: 'quoted',
          text: spellsBytes
            ? part.value.replace(/[\x80-\xff]/g, (char) => fromByte(char.charCodeAt(0)))
            : part.value,
        },
      ];
    }
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.length === 0 ? [{ kind: 'quoted', text: '' }] : expandParts(shell, part.parts, true);
    case 'Glob':
      return part.parts ? enclose('[', part.parts, ']') : [{ kind: 'typed', text: part.text }];
    case 'ExtendedGlob':
      return part.parts ? enclose(`${part.operator}(`, part.parts, ')') : unquotedPieces(part.text);
    case 'BraceExpansion':
      return part.parts ? enclose('{', part.parts, '}') : unquotedPieces(part.text);
    case 'SimpleExpansion':
      return expandParameter(shell, { text: part.text, parameter: part.text.slice(1) }, quoted, operand);
    case 'ParameterExpansion':
      return expandParameter(shell, part, quoted, operand);
    case 'CommandExpansion':
      return result(await substituteCommand(shell, part));
    case 'ArithmeticExpansion':
      return result(
        String(await expandArithmetic(shell, part.text.replace(/^\$\(\((.*)\)\)$|^\$\[(.*)\]$/s, '$1$2'))),
      );
    case 'ProcessSubstitution':
      return [{ kind: 'quoted', text: await substituteProcess(shell, part) }];
  }
}

async function expandParts(shell: Shell, parts: readonly WordPart[], quoted: boolean): Promise<Piece[]> {
  const pieces: Piece[][] = [];
  for (const part of parts) pieces.push(await expandPart(shell, part, quoted));
  return pieces.flat();
}

function expandTilde(shell: Shell, pieces: Piece[]): Piece[] {
  const [first, ...rest] = pieces;
  if (first?.kind !== 'typed' || !(first.text.startsWith('~/') || (first.text === '~' && rest.length === 0)))
    return pieces;
  return [
    { kind: 'quoted', text: shell.variables.get('HOME') ?? '~' },
    { kind: 'typed', text: first.text.slice(1) },
    ...rest,
  ];
}

/** All expansions but braces, splitting and wildcards. */
export async function expandPieces(shell: Shell, word: Word, quoted = false): Promise<Piece[]> {
  return expandTilde(shell, await expandParts(shell, partsOf(word), quoted));
}

/** One string, as on the right of an assignment. */
export async function expandText(shell: Shell, word: Word): Promise<string> {
  return textOf(await expandPieces(shell, word));
}

/** The body of a heredoc. */
export async function expandTemplate(shell: Shell, text: string): Promise<string> {
  return textOf(await expandParts(shell, parseTemplate(text), true));
}

export async function expandArithmetic(shell: Shell, text: string): Promise<bigint> {
  return calculate(shell, await expandTemplate(shell, text));
}

async function expandWildcards(shell: Shell, field: Piece[]): Promise<string[]> {
  const { options } = shell;
  const pattern = patternOf(field);
  if (options.has('noglob') || !hasWildcard(pattern)) return [textOf(field)];
  const rules = {
    dotglob: options.has('dotglob'),
    globstar: options.has('globstar'),
    nocaseglob: options.has('nocaseglob'),
  };
  const paths = await expandGlob(shell.fs, shell.cwd, pattern, rules);
  if (paths.length === 0 && options.has('failglob')) throw new Failure(`no match: ${textOf(field)}`);
  return paths.length > 0 || options.has('nullglob') ? paths : [textOf(field)];
}

/** The arguments that these words make. */
export async function expandWords(shell: Shell, words: readonly Word[]): Promise<string[]> {
  const results: string[][] = [];
  for (const parts of words.flatMap((word) => expandBraces(partsOf(word)))) {
    const pieces = expandTilde(shell, await expandParts(shell, parts, false));
    for (const field of splitFields(pieces, shell.variables.get('IFS') ?? DEFAULT_IFS)) {
      results.push(await expandWildcards(shell, field));
    }
  }
  return results.flat();
}
