import * as git from 'isomorphic-git';
import { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing } from '../../shell/files.ts';
import { IgnoreRules } from '../../shell/ignored.ts';
import { parseOptions } from '../../shell/options.ts';
import { joinPath, relativePath } from '../../shell/paths.ts';
import { grep, GREP_OPTIONS } from '../coreutils/grep.ts';
import { DENIED, WITHHELD } from './hidden.ts';
import { showFile } from './history.ts';
import type { Snapshot } from './index-file.ts';
import { fromHere, Pathspec, quotePath } from './pathspec.ts';
import { fatal, type Repository, type Subcommand } from './repository.ts';
import { ancestry, commitAt, findRevision, mergeBase, walkHistory } from './revisions.ts';
import { differing, findUntracked, workingFiles } from './worktree.ts';

const revParse: Subcommand = async (repo, args) => {
  const options = parseOptions(
    args,
    'short=? abbrev-ref verify q|quiet show-toplevel git-dir is-inside-work-tree show-prefix',
    { status: 129 },
  );
  const facts: Record<string, string> = {
    'show-toplevel': repo.root,
    'git-dir': repo.prefix ? repo.store.gitdir : '.git',
    'is-inside-work-tree': 'true',
    'show-prefix': joinPath(repo.prefix, ''),
  };
  await repo.call.printLines(options.list.flatMap(([key]) => facts[key] ?? []));
  for (const name of options.operands) {
    const found = await findRevision(repo, name);
    if (!found)
      throw options.has('q')
        ? new Failure('')
        : fatal(`ambiguous argument '${name}': unknown revision or path not in the working tree.`);
    const oid = name.endsWith('^{tree}')
      ? (await repo.commit(found)).tree
      : name.endsWith('}')
        ? (await repo.commit(found)).oid
        : found;
    const symbolic = name === 'HEAD' ? ((await repo.branch()) ?? name) : name;
    await repo.call.printLines([
      options.has('abbrev-ref')
        ? symbolic
        : options.has('short')
          ? oid.slice(0, Number(options.get('short') || 7))
          : oid,
    ]);
  }
};

const lsFiles: Subcommand = async (repo, args) => {
  const options = parseOptions(
    args,
    'c|cached o|others m|modified d|deleted s|stage exclude-standard error-unmatch z t v',
    { status: 129 },
  );
  const pathspec = new Pathspec(repo, options.operands.length > 0 ? options.operands : ['.']);
  const index = await repo.index();
  const present = options.has('m', 'd') ? await workingFiles(repo, index) : index;
  const paths = [
    ...(options.has('o')
      ? (await findUntracked(repo, index, options.has('exclude-standard') ? 'rules' : 'nothing')).untracked
      : []),
    ...(options.has('c') || !options.has('o', 'm', 'd') ? index.keys() : []),
    ...differing(index, present).filter((path) => options.has('m') || !present.has(path)),
  ].filter((path) => pathspec.matches(path));
  const flags = await repo.indexFlags();
  const tag = (path: string): string => {
    const letter = !index.has(path) ? '? ' : flags.get(path)?.skipWorktree ? 'S ' : 'H ';
    if (!options.has('t', 'v')) return '';
    return options.has('v') && flags.get(path)?.assumeUnchanged ? letter.toLowerCase() : letter;
  };
  const stage = (path: string): string =>
    options.has('s') ? `${index.get(path)?.mode.toString(8)} ${index.get(path)?.oid} 0\t` : '';
  await repo.call.print(
    paths
      .map(
        (path) =>
          tag(path) +
          stage(path) +
          (options.has('z') ? `${fromHere(repo, path)}\0` : `${quotePath(fromHere(repo, path))}\n`),
      )
      .join(''),
  );
  const [unmatched] = options.has('error-unmatch') ? pathspec.unmatched(paths) : [];
  if (unmatched) throw new Failure(`error: pathspec '${unmatched}' did not match any file(s) known to git`);
};

const lsTree: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'r name-only', { status: 129 });
  const [revision = '', ...paths] = options.operands;
  if (!options.has('r') && paths.length > 0) throw fatal('with paths, this git needs ls-tree -r');
  const { oid } = await commitAt(repo, revision);
  const pathspec = new Pathspec(repo, paths.length > 0 ? paths : ['.']);
  const entries = options.has('r')
    ? Array.from(pathspec.select(await repo.files(oid)), ([path, blob]) => ({
        path: fromHere(repo, path),
        oid: blob.oid,
        mode: blob.mode.toString(8),
        type: 'blob',
      }))
    : (await git.readTree({ ...repo.store, oid, filepath: repo.prefix })).tree;
  await repo.call.printLines(
    entries.map(
      (entry) =>
        (options.has('name-only') ? '' : `${entry.mode} ${entry.type} ${entry.oid}\t`) +
        quotePath(entry.path),
    ),
  );
};

/** grep itself, on the tracked files. */
const grepTracked: Subcommand = async (repo, args) => {
  const options = parseOptions(args, GREP_OPTIONS, { number: 'C', status: 129 });
  const patterns = options.has('e', 'f') ? [] : ['-e', options.operands.shift() ?? ''];
  const pathspec = new Pathspec(repo, options.operands.length > 0 ? options.operands : ['.']);
  if (options.beforeDashes !== patterns.length / 2 && (await findRevision(repo, options.operands[0] ?? '')))
    throw fatal('this git searches only the working tree; use git show REVISION:PATH | grep');
  const files: string[] = [];
  for (const path of pathspec.select(await repo.index()).keys()) {
    const isThere =
      !repo.hidden.isDenied(path) && (await orMissing(repo.fs.lstat(joinPath(repo.root, path))));
    if (isThere) files.push(fromHere(repo, path));
  }
  const flags = options.list.flatMap(([key, value]) =>
    key.length > 1 ? `--${key}=${value}` : value ? [`-${key}`, value] : `-${key}`,
  );
  const inner = new Call(
    'git grep',
    ['-HIs', ...flags, ...patterns, '--', ...files],
    repo.call.system,
    repo.call,
  );
  await grep(inner, { countsZero: false });
  repo.call.status = files.length > 0 ? inner.status : 1;
};

/** An id does not say whose contents it names, so under deny rules a path that may be read has to be found for it. */
async function hasReadablePath(repo: Repository, oid: string): Promise<boolean> {
  if (!repo.fs.readDenied) return true;
  const holds = async (files: Snapshot): Promise<boolean> => {
    for (const [path, blob] of files)
      if (blob.oid === oid && !(await repo.hidden.reason([path], blob))) return true;
    return false;
  };
  let found = await holds(await repo.index());
  const tips = [await repo.ref('HEAD'), ...(await repo.refsUnder('heads')).map(([, tip]) => tip)];
  await walkHistory(
    repo,
    tips.flatMap((tip) => tip ?? []),
    async (commit) => !(found ||= await holds(await repo.files(commit.oid))),
  );
  return found;
}

export const QUERIES: Record<string, Subcommand> = {
  'rev-parse': revParse,
  'ls-files': lsFiles,
  'ls-tree': lsTree,
  grep: grepTracked,
  async 'cat-file'(repo, args) {
    const [name = ''] = parseOptions(args, 'p', { status: 129 }).operands;
    if (name.includes(':')) return showFile(repo, name);
    const oid = (await findRevision(repo, name)) ?? name;
    if (await repo.hidden.isWithheld(oid)) throw fatal(`cannot show ${name}: ${WITHHELD}`);
    const { type, object } = await git.readObject({ ...repo.store, oid, format: 'content' });
    if (type === 'blob' && !(await hasReadablePath(repo, oid))) throw fatal(`cannot show ${name}: ${DENIED}`);
    if (object instanceof Uint8Array) await repo.call.print(object);
  },
  async 'check-ignore'(repo, args) {
    const options = parseOptions(args, 'q|quiet', { status: 129 });
    const [rules, index] = [new IgnoreRules(repo.fs, repo.root), await repo.index()];
    repo.call.status = 1;
    for (const name of options.operands) {
      const path = repo.call.path(name);
      if (
        index.has(relativePath(repo.root, path)) ||
        !(await rules.ignores(path, name.endsWith('/') || (await isFolder(repo.fs, path))))
      )
        continue;
      repo.call.status = 0;
      if (!options.has('q')) await repo.call.printLines([name]);
    }
  },
  async 'merge-base'(repo, args) {
    const options = parseOptions(args, 'is-ancestor', { status: 129 });
    const [a, b] = [
      await commitAt(repo, options.operands[0] ?? ''),
      await commitAt(repo, options.operands[1] ?? ''),
    ];
    const base = options.has('is-ancestor') ? undefined : await mergeBase(repo, a.oid, b.oid);
    if (base) await repo.call.printLines([base]);
    else repo.call.status = (await ancestry(repo, [b.oid])).has(a.oid) ? 0 : 1;
  },
  async 'symbolic-ref'(repo, args) {
    const options = parseOptions(args, 'short q|quiet', { status: 129 });
    const branch = await repo.branch();
    if (!branch || options.operands.join() !== 'HEAD')
      throw fatal(`ref ${options.operands[0]} is not a symbolic ref`);
    await repo.call.printLines([options.has('short') ? branch : `refs/heads/${branch}`]);
  },
  async remote(repo, args) {
    const options = parseOptions(args, 'v|verbose', { status: 129 });
    const [action, name = '', url = ''] = options.operands;
    if (action === 'add') return git.addRemote({ ...repo.store, remote: name, url });
    if (action !== undefined && action !== 'get-url')
      throw fatal('this git has remote, remote add and remote get-url');
    const remotes = (await git.listRemotes(repo.store)).filter(({ remote }) => !action || remote === name);
    if (action && remotes.length === 0) throw new Failure(`error: No such remote '${name}'`, 2);
    await repo.call.printLines(
      remotes.flatMap((one) =>
        action
          ? one.url
          : options.has('v')
            ? ['fetch', 'push'].map((way) => `${one.remote}\t${one.url} (${way})`)
            : one.remote,
      ),
    );
  },
};
