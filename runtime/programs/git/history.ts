import * as git from 'isomorphic-git';
import { changesBetween } from '../coreutils/diff/changes.ts';
import { Failure } from '../../shell/errors.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { joinPath, relativePath, resolvePath } from '../../shell/paths.ts';
import { Regex, translate } from '../../shell/regex.ts';
import { decode, splitLines } from '../../shell/text.ts';
import { parseDate } from '../coreutils/date.ts';
import { commitLayout, dateOf, decorations } from './commit-format.ts';
import { compare, type Difference } from './comparison.ts';
import { DIFF_FORMATS, DIFF_OPTIONS, formatDifferences } from './diff-format.ts';
import { Pathspec } from './pathspec.ts';
import { type Commit, fatal, type Repository, type Subcommand } from './repository.ts';
import { ancestry, commitAt, endsOf, splitOperands, walkHistory } from './revisions.ts';

const SHOW_OPTIONS = `${DIFF_OPTIONS} oneline format=? pretty=? date= decorate=? no-decorate abbrev-commit`;
const LOG_OPTIONS = `${SHOW_OPTIONS} n|max-count= skip= all reverse graph no-merges follow grep= author= i S= since|after= until|before= count`;

/** `--pretty=` asks for no header, and `--pretty` for the usual one. */
const spellOutPretty = (arg: string): string => (arg === '--pretty' ? '--pretty=medium' : arg);

async function changesIn(
  repo: Repository,
  commit: Commit,
  pathspec: Pathspec,
  findsRenames = true,
): Promise<Difference[]> {
  return compare(
    repo,
    pathspec.select(await repo.files(commit.parent[0])),
    pathspec.select(await repo.files(commit.oid)),
    findsRenames,
  );
}

async function printCommits(
  repo: Repository,
  commits: [Commit, Pathspec][],
  options: Options,
  otherwise: string[],
): Promise<void> {
  const names = await decorations(repo);
  const layout = commitLayout(
    options,
    !options.has('no-decorate') && (options.has('decorate') || !!repo.call.stdout.terminal),
  );
  for (const [index, [commit, pathspec]] of commits.entries()) {
    const showsChanges = (options.has(...DIFF_FORMATS) || otherwise.length > 0) && commit.parent.length < 2;
    const changes = showsChanges
      ? await formatDifferences(
          repo,
          await changesIn(repo, commit, pathspec, !options.has('no-renames')),
          options,
          otherwise,
        )
      : '';
    const divider =
      layout.beforeChanges && options.has('stat') && options.has('p') ? '---\n' : layout.beforeChanges;
    let text = layout.head(commit, names.get(commit.oid)?.join(', ') ?? '') + (changes && divider + changes);
    if (options.has('graph'))
      text = `* ${text.replace(/\n(?!$)/g, commit.parent.length > 0 ? '\n| ' : '\n  ')}`;
    await repo.call.print(
      (index > 0 && layout.between ? (options.has('graph') ? '| \n' : layout.between) : '') + text,
    );
  }
}

async function passesFilters(
  repo: Repository,
  commit: Commit,
  pathspec: Pathspec,
  options: Options,
): Promise<boolean> {
  const matches = (key: string, text: string): boolean =>
    !options.has(key) ||
    options
      .all(key)
      .some((pattern) => new Regex(translate(pattern, 'basic'), options.has('i') ? 'im' : 'm').test(text));
  const time = (key: string): number =>
    options.has(key)
      ? parseDate((options.get(key) ?? '').replaceAll('.', ' '), new Date()).getTime() / 1000
      : NaN;
  const { author, committer, message, parent } = commit;
  if (
    committer.timestamp < time('since') ||
    committer.timestamp > time('until') ||
    (options.has('no-merges') && parent.length > 1)
  )
    return false;
  if (!matches('grep', message) || !matches('author', `${author.name} <${author.email}>`)) return false;
  const needle = options.get('S');
  if (needle === undefined) return true;
  const count = async (oid?: string): Promise<number> =>
    decode(await repo.contents(oid)).split(needle).length;
  for (const { path, oldPath, before, after } of await changesIn(repo, commit, pathspec)) {
    if (await repo.hidden.reason([path, oldPath], before, after)) continue;
    if ((await count(before?.oid)) !== (await count(after?.oid))) return true;
  }
  return false;
}

async function chooseCommits(repo: Repository, options: Options): Promise<[Commit, Pathspec][]> {
  const { revisions, paths } = await splitOperands(repo, options);
  const [starts, stops]: [string[], string[]] = [[], []];
  for (const revision of revisions) {
    const [from, to, left] = revision.includes('..') ? await endsOf(repo, revision) : [];
    if (!to || !left)
      (revision.startsWith('^') ? stops : starts).push(
        (await commitAt(repo, revision.replace(/^\^/, ''))).oid,
      );
    else starts.push(to, left);
    if (from) stops.push(from);
  }
  for (const kind of options.has('all') ? (['heads', 'remotes', 'tags'] as const) : [])
    starts.push(...(await repo.refsUnder(kind)).map(([, oid]) => oid));
  const head = await repo.ref('HEAD');
  if (starts.length === 0 && !head)
    throw fatal(`your current branch '${await repo.branch()}' does not have any commits yet`);
  if (head && (starts.length === 0 || options.has('all'))) starts.push(head);
  const excluded = await ancestry(repo, stops);
  const [skip = 0, limit = Infinity] = [options.integer('skip'), options.integer('n')];
  const chosen: [Commit, Pathspec][] = [];
  let pathspec = new Pathspec(repo, paths);
  await walkHistory(repo, starts, async (commit) => {
    if (excluded.has(commit.oid)) return true;
    for (const parent of paths.length === 0 ? [] : commit.parent.length > 0 ? commit.parent : [undefined]) {
      if (
        (await changesIn(repo, { ...commit, parent: parent ? [parent] : [] }, pathspec, false)).length === 0
      )
        return true;
    }
    if (await passesFilters(repo, commit, pathspec, options)) chosen.push([commit, pathspec]);
    const rename =
      options.has('follow') &&
      (await changesIn(repo, commit, new Pathspec(repo, []))).find(
        ({ status, path }) => status === 'R' && pathspec.matches(path),
      );
    if (rename) pathspec = new Pathspec(repo, [`:/${rename.oldPath}`]);
    return chosen.length < skip + limit;
  });
  const page = chosen.slice(skip, skip + limit);
  return options.has('reverse') ? page.reverse() : page;
}

export const log: Subcommand = async (repo, args) => {
  const options = parseOptions(args.map(spellOutPretty), LOG_OPTIONS, { number: 'n', status: 128 });
  const commits = await chooseCommits(repo, options);
  const isLine = commits.every(
    ([{ parent }], index) =>
      parent.length < 2 && [parent[0], undefined].includes(commits[index + 1]?.[0].oid),
  );
  if (options.has('graph') && !isLine)
    await repo.call.complain(
      'warning: --graph draws no branches here; --format="%h %p %s" shows the parents',
      0,
    );
  await printCommits(repo, commits, options, []);
};

export const revList: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'n|max-count= all reverse no-merges count', {
    number: 'n',
    status: 129,
  });
  const commits = await chooseCommits(repo, options);
  await repo.call.printLines(
    options.has('count') ? [String(commits.length)] : commits.map(([{ oid }]) => oid),
  );
};

/** `REVISION:PATH`, or `:PATH` for the index. */
export async function showFile(repo: Repository, name: string): Promise<void> {
  const [, revision = '', given = ''] = /^([^:]*):(.*)$/s.exec(name) ?? [];
  const path = resolvePath(/^\.\.?\//.test(given) ? `/${repo.prefix}` : '/', given).slice(1);
  const commit = revision === '' ? undefined : await commitAt(repo, revision);
  const files = await (commit ? repo.files(commit.oid) : repo.index());
  const hidden = files.has(path) && (await repo.hidden.reason([path], files.get(path)));
  if (hidden) throw fatal(`cannot show ${path}: ${hidden}`);
  if (files.has(path)) return repo.call.print(await repo.contents(files.get(path)?.oid));
  if (!commit || ![...files.keys()].some((known) => known.startsWith(joinPath(path, ''))))
    throw fatal(`path '${given}' does not exist in '${revision || 'the index'}'`);
  const { tree } = await git.readTree({ ...repo.store, oid: commit.oid, filepath: path });
  await repo.call.printLines([
    `tree ${name}`,
    '',
    ...tree.map((entry) => entry.path + (entry.type === 'tree' ? '/' : '')),
  ]);
}

export const show: Subcommand = async (repo, args) => {
  const options = parseOptions(args.map(spellOutPretty), SHOW_OPTIONS, { status: 128 });
  if (options.beforeDashes !== 0 && options.operands[0]?.includes(':')) {
    for (const name of options.operands) await showFile(repo, name);
    return;
  }
  const { revisions, paths } = await splitOperands(repo, options);
  const commits: [Commit, Pathspec][] = [];
  for (const revision of revisions.length > 0 ? revisions : ['HEAD'])
    commits.push([await commitAt(repo, revision), new Pathspec(repo, paths)]);
  await printCommits(repo, commits, options, ['p']);
};

/** Follows first parents, and not renames. */
export const blame: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'L= s', { status: 129 });
  const [name, extra] = options.operands;
  if (name === undefined || extra !== undefined)
    throw new Failure('usage: git blame [-L START,END] FILE', 129);
  const path = relativePath(repo.root, repo.call.path(name));
  const committed = (await repo.headFiles()).get(path);
  if (!committed) throw fatal(`no such path '${path}' in HEAD`);
  const hidden = await repo.hidden.reason([path], committed);
  if (hidden) throw fatal(`cannot show ${path}: ${hidden}`);
  const lines = splitLines(await repo.call.readText(name));
  const owners: (Commit | undefined)[] = [];
  let [newer, tracked]: [Commit | undefined, { text: string; line: number }[]] = [
    undefined,
    lines.map((text, line) => ({ text, line })),
  ];
  for (let oid = await repo.ref('HEAD'); tracked.some(({ line }) => line >= 0);) {
    const older = splitLines(decode(await repo.contents((await repo.files(oid)).get(path)?.oid)));
    for (const { from, to, newFrom, newTo } of changesBetween(
      older,
      tracked.map(({ text }) => text),
    ).reverse()) {
      for (const { line } of tracked.slice(newFrom, newTo)) if (line >= 0) owners[line] = newer;
      tracked = [
        ...tracked.slice(0, newFrom),
        ...older.slice(from, to).map((text) => ({ text, line: -1 })),
        ...tracked.slice(newTo),
      ];
    }
    newer = oid ? await repo.commit(oid) : undefined;
    oid = newer?.parent[0];
  }
  const [first = '1', last = String(lines.length)] = options.get('L')?.split(',') ?? [];
  const shown = lines
    .map((text, line) => ({ text, line, owner: owners[line] }))
    .slice(Number(first) - 1, Number(last) + (last.startsWith('+') ? Number(first) - 1 : 0));
  const nobody = { ...(await repo.person('AUTHOR')), name: 'Not Committed Yet' };
  const width = shown.reduce(
    (widest, { owner }) => Math.max(widest, (owner?.author ?? nobody).name.length),
    0,
  );
  const rows = shown.map(({ text, line, owner }) => {
    const id = (owner ? (owner.parent.length > 0 ? '' : '^') + owner.oid : '00000000').slice(0, 8);
    const author = owner?.author ?? nobody;
    const number = String(line + 1).padStart(String((shown.at(-1)?.line ?? 0) + 1).length);
    return `${id} ${options.has('s') ? '' : `(${author.name.padEnd(width)} ${dateOf(author, 'iso')} `}${number}) ${text}`;
  });
  await repo.call.printLines(rows);
};
