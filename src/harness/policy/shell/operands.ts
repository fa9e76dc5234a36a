import { launchesOf } from './launchers';
import { isOption, literal, programOf, type Word } from './word';

/** A word that may name a file, and what the command would do to that file. */
export interface Operand {
  word: Word;
  access: 'read' | 'write';
  /** It also reaches all that lies below a folder of that name. */
  deep: boolean;
}

/** The `build` in `npm run build` is no folder. */
const NAMES_NO_FILE = /^(echo|printf|cd|pushd|export|sleep|which|npm|pnpm|yarn)$/;
const CHANGES_ALL = /^(rm|rmdir|unlink|shred|mv|touch|mkdir|chmod|truncate|tee|rimraf|patch)$/;
const CHANGES_LAST = /^(cp|mv|ln|install|rsync)$/;
const ALWAYS_DEEP = /^(mv|rimraf|tar|zip)$/;
const DEEP_BY_OPTION = /^(rm|cp|chmod|diff|rsync)$/;

const has = (args: Word[], option: RegExp): boolean => args.some((word) => option.test(word.text));
const namesIn = (args: Word[]): Word[] => args.filter((word) => !isOption(word));
const operands = (words: Word[], access: Operand['access'], deep = false): Operand[] =>
  words.map((word) => ({ word, access, deep }));

/** Knows the common file commands. Any other program is taken to read each of its arguments. */
export function operandsOf(words: Word[]): Operand[] {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'find') return findOperands(args);
  // What a command starts is judged as a step of its own.
  if (NAMES_NO_FILE.test(program) || launchesOf(words).length > 0) return [];
  const named = args.flatMap((word, index) => inOption(program, word, args[index + 1]));
  return [...plainOperands(program, args), ...named];
}

function plainOperands(program: string, args: Word[]): Operand[] {
  if (program === 'git') return gitOperands(args);
  if (/^([ef]?grep|rg)$/.test(program)) {
    const deep = program === 'rg' || has(args, /^-\w*[rR]|^--recursive$/);
    const files = afterScript(args);
    return operands(files.length === 0 && deep ? [literal('.')] : files, 'read', deep);
  }
  if (/^(sed|awk|perl|jq|yq)$/.test(program)) {
    return operands(afterScript(args), has(args, /^-\w*i|^--in-?place/) ? 'write' : 'read');
  }

  const names = namesIn(args);
  const deep =
    ALWAYS_DEEP.test(program) || (DEEP_BY_OPTION.test(program) && has(args, /^-\w*[rRa]|^--recursive$/));
  const access = CHANGES_ALL.test(program) ? 'write' : 'read';
  if (!CHANGES_LAST.test(program)) return operands(names, access, deep);
  return [...operands(names.slice(0, -1), access, deep), ...operands(destinations(names), 'write')];
}

/** The first name is a pattern or a script, unless an option gives that. */
function afterScript(args: Word[]): Word[] {
  const values = args.filter(
    (word, index) => /^\d+$/.test(word.text) && /^-[ABCm]$/.test(args[index - 1]?.text ?? ''),
  );
  const names = namesIn(args).filter((word) => !values.includes(word));
  return has(args, /^(-[ef].+|-f|--(file|regexp=|expression=).*)$/) ? names : names.slice(1);
}

function gitOperands(args: Word[]): Operand[] {
  const isValue = (index: number): boolean =>
    /^(-[a-z]*m|-[cCb]|--message)$/.test(args[index - 1]?.text ?? '');
  const [action, ...names] = namesIn(args.filter((_, index) => !isValue(index)));
  const changes = /^(rm|mv|restore|checkout)$/.test(action?.text ?? '');
  // `git show HEAD:.env` names a file too.
  const files = names.map((word) => ({ ...word, text: word.text.replace(/^[^/]*:/, '') }));
  return operands(files, changes ? 'write' : 'read', changes);
}

/** Which files `-delete` would pick is not worked out, so it counts as changing all that it looks at. */
function findOperands(args: Word[]): Operand[] {
  const end = args.findIndex((word) => /^[-(!]/.test(word.text));
  const starts = end === 0 ? [literal('.')] : args.slice(0, end < 0 ? undefined : end);
  return has(args, /^-delete$/) ? operands(starts, 'write', true) : operands(starts, 'read');
}

/** `cp a b` writes `b`, or `b/a` if that is a folder. */
function destinations(names: Word[]): Word[] {
  const last = names.at(-1);
  if (!last) return [];
  const inside = names.slice(0, -1).map((source): Word => ({
    text: `${last.text}/${programOf([source])}`,
    kind: source.kind === 'literal' ? last.kind : 'dynamic',
  }));
  return [last, ...inside];
}

/** Files named as in `--env-file=.env`, `of=disk.img`, `-d @body.json` and `sort -o sorted.txt`. */
function inOption(program: string, word: Word, next: Word | undefined): Operand[] {
  if (next && /^(sort|curl)$/.test(program) && /^(-o|--output)$/.test(word.text))
    return operands([next], 'write');
  const [, name = '', text] = /^([\w-]+=@?|@)(.+)$/.exec(word.text) ?? [];
  if (!text || /^--(exclude|ignore)/.test(name)) return [];
  return operands([{ ...word, text }], /^(of|--output)=/.test(name) ? 'write' : 'read');
}
