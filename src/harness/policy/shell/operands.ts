import { isOption, literal, programOf, type Word } from './word';

/** A word that may name a file, and what the command would do to that file. */
export interface Operand {
  word: Word;
  access: 'read' | 'write';
  /** It also reaches all that lies below a folder of that name. */
  deep: boolean;
}

const OPEN_NO_FILE = new Set(['echo', 'printf', 'cd', 'pushd', 'export', 'sleep', 'which']);
const CHANGE_ALL = new Set('rm rmdir unlink shred mv touch mkdir chmod truncate tee rimraf patch'.split(' '));
const CHANGE_LAST = new Set(['cp', 'ln', 'install', 'rsync']);
const ALWAYS_DEEP = new Set(['mv', 'rimraf', 'rg', 'tar', 'zip']);
const DEEP_BY_OPTION = new Set(['rm', 'cp', 'chmod', 'grep', 'egrep', 'fgrep', 'diff', 'rsync']);

/** Knows the common file commands. Any other program is taken to read each of its arguments. */
export function operandsOf(words: Word[]): Operand[] {
  const program = programOf(words);
  if (OPEN_NO_FILE.has(program)) return [];
  const args = words.slice(1);
  const names = args.filter((word) => !isOption(word));
  const has = (option: RegExp): boolean => args.some((word) => option.test(word.text));

  const deep = ALWAYS_DEEP.has(program) || (DEEP_BY_OPTION.has(program) && has(/^-\w*[rRa]|^--recursive$/));
  const changesAll =
    CHANGE_ALL.has(program) ||
    (/^(sed|perl|yq)$/.test(program) && has(/^-\w*i|^--in-?place/)) ||
    (program === 'git' && has(/^(rm|mv|restore|checkout)$/));
  const operands = names.map((word): Operand => ({ word, access: changesAll ? 'write' : 'read', deep }));

  const searchesHere = deep && /^(rg|[ef]?grep)$/.test(program) && names.length < 2;
  if (searchesHere) operands.push({ word: literal('.'), access: 'read', deep });
  if (program === 'mv' || CHANGE_LAST.has(program)) operands.splice(-1, 1, ...destinations(names));
  return [...operands, ...args.flatMap((word, index) => optionValue(word, args[index + 1], program))];
}

/** `cp a b` writes `b`, or `b/a` if that is a folder. */
function destinations(names: Word[]): Operand[] {
  const last = names.at(-1);
  if (!last) return [];
  const inside = names.slice(0, -1).map((source): Word => {
    const text = `${last.text}/${programOf([source])}`;
    return { text, kind: source.kind === 'literal' ? last.kind : 'dynamic' };
  });
  return [last, ...inside].map((word) => ({ word, access: 'write', deep: false }));
}

/** Files named as in `--env-file=.env`, `of=disk.img`, `-d @body.json` and `sort -o sorted.txt`. */
function optionValue(word: Word, next: Word | undefined, program: string): Operand[] {
  if (next && /^(sort|curl)$/.test(program) && /^(-o|--output)$/.test(word.text)) {
    return [{ word: next, access: 'write', deep: false }];
  }
  const [, name = '', value] = /^([\w-]+=@?|@)(.+)$/.exec(word.text) ?? [];
  if (!value) return [];
  return [
    { word: { ...word, text: value }, access: /^(of|--output)=/.test(name) ? 'write' : 'read', deep: false },
  ];
}
