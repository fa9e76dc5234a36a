import type { Call } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { isFolder, walk } from '../../shell/files.ts';
import { globRegex } from '../../shell/glob.ts';
import { parseOptions } from '../../shell/options.ts';
import { baseName } from '../../shell/paths.ts';
import type { Dialect } from '../../shell/regex.ts';
import { compile, patternsOf, Search, SEARCH_OPTIONS } from './search.ts';

export const GREP_OPTIONS = `${SEARCH_OPTIONS} E|extended-regexp G|basic-regexp P|perl-regexp L|files-without-match h|no-filename s|no-messages
  r|recursive R|dereference-recursive include= exclude= exclude-dir= I binary-files= U|binary Z|null z|null-data no-group-separator`;
const DIALECTS: Record<string, Dialect> = {
  E: 'extended',
  F: 'fixed',
  P: 'perl',
  egrep: 'extended',
  fgrep: 'fixed',
};

export async function grep(call: Call, { countsZero } = { countsZero: true }): Promise<void> {
  const options = parseOptions(call.args, GREP_OPTIONS, { number: 'C', status: 2 });
  const patterns = await patternsOf(call, options);
  if (!patterns) throw new Failure('usage: grep [OPTION]... PATTERNS [FILE]...', 2);
  const { operands } = options;
  const recursive = options.has('r', 'R');
  const starts = operands.length > 0 ? operands : [recursive ? '.' : '-'];
  const many = starts.length > 1 || (recursive && (await isFolder(call.fs, call.path(starts[0] || '.'))));
  const skipsBinary = options.has('I') || options.get('binary-files') === 'without-match';
  const regex = compile(
    patterns,
    DIALECTS[options.last('E', 'F', 'G', 'P') ?? call.name] ?? 'basic',
    options,
    options.has('i'),
  );
  const search = new Search(call, regex, options, {
    named: options.has('H', 'h') ? options.last('H', 'h') === 'H' : many,
    numbered: options.has('n'),
    end: options.has('z') ? '\0' : '\n',
    afterName: options.has('Z') ? '\0' : undefined,
    binary:
      options.has('a') || options.get('binary-files') === 'text' ? 'text' : skipsBinary ? 'skip' : 'mention',
    countsZero,
  });
  const filters = options.list
    .filter(([key]) => key === 'include' || key === 'exclude')
    .map(([key, glob]) => ({ key, regex: globRegex(glob) }));
  const skippedFolders = options.all('exclude-dir').map((glob) => globRegex(glob.replace(/\/+$/, '')));

  async function scan(name: string): Promise<void> {
    const rule = filters.findLast(({ regex }) => regex.test(baseName(name)));
    const wanted = name === '-' || (rule ? rule.key === 'include' : filters[0]?.key !== 'include');
    if (wanted && !search.settled)
      await search.scan(await call.open(name), name === '-' ? '(standard input)' : name);
  }

  let failed = false;
  for (const start of starts) {
    try {
      if (!recursive || !(await isFolder(call.fs, call.path(start)))) {
        await scan(start);
        continue;
      }
      await walk(call.fs, call.cwd, start, {
        follow: options.has('R') ? 'all' : 'start',
        async enter({ name, shown, kind, depth }) {
          if (kind === 'file') await scan(operands.length > 0 ? shown : shown.slice('./'.length));
          return (depth > 0 || operands.length > 0) && skippedFolders.some((regex) => regex.test(name))
            ? 'skip'
            : undefined;
        },
      });
    } catch (error) {
      const reason = reasonOf(error);
      failed = true;
      if (!options.has('s')) await call.complain(`${start}: ${reason}`);
    }
  }
  call.status = failed && !search.settled ? 2 : search.found ? 0 : 1;
}
