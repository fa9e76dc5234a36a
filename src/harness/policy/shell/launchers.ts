import { isOption, literal, programOf, type Word } from './word';

/** What a command starts in its turn: another command, shell source, or something that cannot be known. */
export type Launch = { words: Word[] } | { source: string } | 'unknown';

/** Programs that run their arguments, each with those of its options that take a value. */
const PREFIXES = new Map(
  Object.entries({
    builtin: '',
    busybox: '',
    command: '',
    env: '-u -C --unset --chdir',
    exec: '-a',
    nice: '-n',
    nohup: '',
    npx: '-p --package',
    setsid: '',
    stdbuf: '-i -o -e',
    sudo: '-u -g',
    time: '-f -o',
    timeout: '-s -k --signal --kill-after',
    xargs: '-I -n -P -d -L -s -a -E --max-args --max-procs --delimiter',
  }).map(([program, options]) => [program, options.split(' ')]),
);

const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'jsh']);

/** Stands for the words that `xargs` and `find` fill in. */
const FILLED_IN: Word = { text: '{}', kind: 'dynamic' };

export function launchesOf(words: Word[]): Launch[] {
  const program = programOf(words);
  const args = words.slice(1);
  if (SHELLS.has(program)) return shellLaunches(args);
  if (program === 'eval') return [sourceOf(args)];
  if (program === 'trap') return [sourceOf(args.filter((word) => !isOption(word)).slice(0, 1))];
  if (program === 'alias' && args.length > 0) return ['unknown'];
  if (program === 'find') return findLaunches(args);
  if (program === 'command' && /^-[vV]$/.test(args[0]?.text ?? '')) return [];
  if (program === 'env' && args.some(({ text }) => /^(-S|--split-string)/.test(text))) return ['unknown'];

  const valued = PREFIXES.get(program);
  if (!valued) return [];
  const inner = withoutOptions(args, valued).slice(program === 'timeout' ? 1 : 0);
  if (inner.length === 0) return [];
  return [{ words: program === 'xargs' ? [...fillIn(inner, placeholderOf(args)), FILLED_IN] : inner }];
}

function withoutOptions(args: Word[], valued: string[]): Word[] {
  let index = 0;
  for (let word = args[0]; word && /^-|^\w+=/.test(word.text); word = args[index]) {
    index += valued.includes(word.text) ? 2 : 1;
  }
  return args.slice(index);
}

function sourceOf(words: Word[]): Launch {
  if (words.some((word) => word.kind !== 'literal')) return 'unknown';
  return { source: words.map((word) => word.text).join(' ') };
}

function shellLaunches(args: Word[]): Launch[] {
  const [operand] = withoutOptions(args, ['-o', '-O', '-eo', '-euo']);
  const has = (letter: string): boolean =>
    args.some(({ text }) => /^-\w+$/.test(text) && text.includes(letter));
  if (operand && has('c')) return [sourceOf([operand])];
  // A script in a file is a program like any other. One that comes down a pipe is not.
  return operand?.kind === 'literal' && !operand.text.startsWith('/dev/') && !has('s') ? [] : ['unknown'];
}

function findLaunches(args: Word[]): Launch[] {
  const launches = args.flatMap(({ text }, index): Launch[] => {
    // Whoever forbids `rm` means this too.
    if (text === '-delete') return [{ words: [literal('rm'), FILLED_IN] }];
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => word.text === ';' || word.text === '+');
    return [{ words: fillIn(end < 0 ? rest : rest.slice(0, end), '{}') }];
  });
  return args.some((word) => word.kind === 'dynamic') ? [...launches, 'unknown'] : launches;
}

function placeholderOf(xargs: Word[]): string {
  const index = xargs.findIndex((word) => word.text.startsWith('-I'));
  return index < 0 ? '{}' : xargs[index]?.text.slice(2) || (xargs[index + 1]?.text ?? '{}');
}

function fillIn(words: Word[], placeholder: string): Word[] {
  return words.map((word) => (word.text.includes(placeholder) ? { ...word, kind: 'dynamic' } : word));
}
