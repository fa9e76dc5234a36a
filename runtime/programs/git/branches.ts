import * as git from 'isomorphic-git';
import { Failure } from '../../shell/errors.ts';
import { orMissing, readTextIfThere } from '../../shell/files.ts';
import { globRegex } from '../../shell/glob.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { encode } from '../../shell/text.ts';
import { compare } from './comparison.ts';
import { type Snapshot, stagedIn } from './index-file.ts';
import { Pathspec } from './pathspec.ts';
import { fatal, type Repository, short, type Subcommand, subjectOf } from './repository.ts';
import { ancestry, commitAt, findRevision, splitOperands } from './revisions.ts';
import { sparsePatterns } from './sparse.ts';
import { tidyMessage } from './commit.ts';
import { checkOutFiles, differing, forceFiles, moveFiles, workingFiles } from './worktree.ts';

/** Where `git checkout -` goes. Real git finds it in the reflog, which this one does not keep. */
const PREVIOUS = 'PREVIOUS_BRANCH';

async function checkNewName(
  repo: Repository,
  kind: 'branch' | 'tag',
  name: string,
  force: boolean,
): Promise<string> {
  if (!/^(?![-./])(?!.*(\.\.|\/\/|\/\.|@\{))[^\s~^:?*[\\]+(?<![./]|\.lock)$/.test(name) || name === 'HEAD')
    throw fatal(`'${name}' is not a valid ${kind} name`);
  const ref = `refs/${kind === 'tag' ? 'tags' : 'heads'}/${name}`;
  if (!force && (await repo.ref(ref))) throw fatal(`a ${kind} named '${name}' already exists`);
  return ref;
}

async function printChanged(repo: Repository, against: Snapshot, heading = ''): Promise<void> {
  const changes = await compare(repo, against, await workingFiles(repo, await repo.index()), false);
  if (changes.length > 0)
    await repo.call.print(heading + changes.map(({ status, path }) => `${status}\t${path}\n`).join(''));
}

async function switchTo(repo: Repository, options: Options, given: string | undefined): Promise<void> {
  const previous = `${repo.store.gitdir}/${PREVIOUS}`;
  const target = given === '-' ? await readTextIfThere(repo.fs, previous) : given;
  const [created, left] = [
    options.get('b') ?? options.get('B'),
    (await repo.branch()) ?? (await repo.ref('HEAD')),
  ];
  if (target === undefined && (given === '-' || created === undefined))
    throw fatal('missing branch or commit argument');
  const newRef =
    created === undefined ? undefined : await checkNewName(repo, 'branch', created, options.has('B'));
  const commit =
    target === undefined && !(await repo.ref('HEAD')) ? undefined : await commitAt(repo, target ?? 'HEAD');
  const branch =
    created ??
    (target === 'HEAD'
      ? await repo.branch()
      : !options.has('detach') && (await repo.ref(`refs/heads/${target}`))
        ? target
        : undefined);
  const files = await repo.files(commit?.oid);
  await (options.has('f')
    ? forceFiles(repo, files, await repo.index())
    : moveFiles(repo, await repo.headFiles(), files, 'checkout'));
  if (newRef && commit) await repo.setRef(newRef, commit.oid);
  await repo.setRef('HEAD', branch ? `refs/heads/${branch}` : (commit?.oid ?? ''));
  await repo.fs.writeFile(previous, encode(left ?? ''));
  if (options.has('q')) return;
  if (target !== undefined) await printChanged(repo, files);
  const arrival = created
    ? 'Switched to a new branch'
    : branch === left
      ? 'Already on'
      : 'Switched to branch';
  await repo.call.printError(
    branch || !commit
      ? `${arrival} '${branch}'\n`
      : `HEAD is now at ${short(commit.oid)} ${subjectOf(commit)}\n`,
  );
}

/** Copies paths from `source`. Those that it lacks are removed, unless `keepsOthers`. */
async function restorePaths(
  repo: Repository,
  paths: string[],
  source: Snapshot,
  to: { index: boolean; worktree: boolean; keepsOthers?: boolean },
): Promise<void> {
  const [pathspec, index] = [new Pathspec(repo, paths), await repo.index()];
  const known = [...source.keys(), ...(to.keepsOthers ? [] : index.keys())];
  const [unmatched] = pathspec.unmatched(known);
  if (unmatched !== undefined)
    throw new Failure(`error: pathspec '${unmatched}' did not match any file(s) known to git`);
  const wanted = pathspec.select(source);
  if (to.worktree)
    await checkOutFiles(
      repo,
      wanted,
      differing(
        await workingFiles(
          repo,
          index,
          known.filter((path) => pathspec.matches(path)),
        ),
        wanted,
      ),
    );
  if (to.index)
    await repo.writeIndex(to.keepsOthers ? new Map([...index, ...wanted]) : pathspec.overlay(index, source));
}

export const checkout: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'b= B= f|force q|quiet detach', { status: 129 });
  const [first = '', ...rest] = options.operands;
  const isRevision =
    options.beforeDashes === undefined
      ? first === '-' || !!(await findRevision(repo, first))
      : options.beforeDashes > 0;
  const paths = isRevision ? rest : options.operands;
  if (paths.length === 0 || options.has('b', 'B')) return switchTo(repo, options, options.operands[0]);
  const source = isRevision
    ? await repo.files((await commitAt(repo, first)).oid)
    : stagedIn(await repo.index());
  await restorePaths(repo, paths, source, { index: isRevision, worktree: true, keepsOthers: true });
};

export const switchBranch: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'b|c|create= B|C= f|force|discard-changes q|quiet detach|d', {
    status: 129,
  });
  await switchTo(repo, options, options.operands[0]);
};

export const restore: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'S|staged W|worktree s|source= q|quiet', { status: 129 });
  if (options.operands.length === 0) throw fatal('you must specify path(s) to restore');
  const revision = options.get('s') ?? (options.has('S') ? 'HEAD' : undefined);
  const source = revision ? await repo.files((await commitAt(repo, revision)).oid) : await repo.index();
  await restorePaths(repo, options.operands, source, {
    index: options.has('S'),
    worktree: options.has('W') || !options.has('S'),
  });
};

/** A path that comes back outside a sparse checkout must not look deleted. */
async function resetIndex(repo: Repository, index: Snapshot): Promise<void> {
  const [flags, belongs] = [await repo.indexFlags(), await sparsePatterns(repo)];
  for (const path of index.keys())
    if (!flags.has(path) && !belongs(path)) flags.set(path, { skipWorktree: true });
  await repo.writeIndex(index);
}

export const reset: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'soft mixed hard q|quiet', { status: 129 });
  const { revisions, paths } = await splitOperands(repo, options);
  const commit =
    revisions[0] || (await repo.ref('HEAD')) ? await commitAt(repo, revisions[0] ?? 'HEAD') : undefined;
  const files = await repo.files(commit?.oid);
  if (paths.length > 0 && options.has('soft', 'hard'))
    throw fatal(`Cannot do ${options.last('soft', 'hard')} reset with paths.`);
  if (options.has('hard'))
    await forceFiles(repo, files, (await orMissing(repo.index())) ?? (await repo.headFiles()));
  else if (!options.has('soft'))
    await resetIndex(
      repo,
      paths.length > 0 ? new Pathspec(repo, paths).overlay(await repo.index(), files) : files,
    );
  const head = await repo.ref('HEAD');
  if (head && commit && paths.length === 0) {
    await repo.setRef('ORIG_HEAD', head);
    await repo.advance(commit.oid);
  }
  if (options.has('q', 'soft')) return;
  if (options.has('hard') && commit)
    await repo.call.print(`HEAD is now at ${short(commit.oid)} ${subjectOf(commit)}\n`);
  else await printChanged(repo, await repo.index(), 'Unstaged changes after reset:\n');
};

async function deleteBranch(repo: Repository, name: string, force: boolean): Promise<void> {
  const [oid, head] = [await repo.ref(`refs/heads/${name}`), await repo.ref('HEAD')];
  if (!oid) throw new Failure(`error: branch '${name}' not found.`);
  if (name === (await repo.branch()))
    throw new Failure(`error: Cannot delete branch '${name}' checked out at '${repo.root}'`);
  if (!force && !(await ancestry(repo, head ? [head] : [])).has(oid))
    throw new Failure(
      `error: The branch '${name}' is not fully merged.\nIf you are sure you want to delete it, run 'git branch -D ${name}'.`,
    );
  await git.deleteRef({ ...repo.store, ref: `refs/heads/${name}` });
  await repo.call.print(`Deleted branch ${name} (was ${short(oid)}).\n`);
}

async function renameBranch(
  repo: Repository,
  from: string | undefined,
  to: string,
  force: boolean,
): Promise<void> {
  if (from === to) return;
  const [ref, oid, current] = [
    await checkNewName(repo, 'branch', to, force),
    await repo.ref(`refs/heads/${from}`),
    await repo.branch(),
  ];
  if (!oid && from !== current) throw fatal(`No branch named '${from}'.`);
  if (oid) await repo.setRef(ref, oid);
  if (from === current) await repo.setRef('HEAD', ref);
  await git.deleteRef({ ...repo.store, ref: `refs/heads/${from}` });
}

export const branch: Subcommand = async (repo, args) => {
  const options = parseOptions(
    args,
    'd|delete D m|move M f|force a|all r|remotes v|verbose l|list show-current',
    { status: 129 },
  );
  const [first, second] = options.operands;
  const current = await repo.branch();
  if (options.has('show-current')) return repo.call.printLines(current ? [current] : []);
  if (options.has('m', 'M'))
    return renameBranch(repo, second ? first : current, second ?? first ?? '', options.has('M'));
  if (options.has('d', 'D')) {
    for (const name of options.operands) await deleteBranch(repo, name, options.has('D', 'f'));
    return;
  }
  if (first !== undefined && !options.has('l'))
    return repo.setRef(
      await checkNewName(repo, 'branch', first, options.has('f')),
      (await commitAt(repo, second ?? 'HEAD')).oid,
    );
  const remotes = options.has('a', 'r') ? await repo.refsUnder('remotes') : [];
  const rows = [
    ...(options.has('r') ? [] : await repo.refsUnder('heads')),
    ...remotes.map(([name, oid]) => [options.has('a') ? `remotes/${name}` : name, oid]),
  ];
  const head = await repo.ref('HEAD');
  if (!current && head) rows.unshift([`(HEAD detached at ${short(head)})`, head]);
  const width = Math.max(...rows.map(([name = '']) => name.length));
  for (const [name = '', oid = ''] of rows.filter(([name = '']) => globRegex(first ?? '*').test(name))) {
    const details = options.has('v')
      ? `${name.padEnd(width)} ${short(oid)} ${subjectOf(await repo.commit(oid))}`
      : name;
    await repo.call.print(`${name === current || name.startsWith('(') ? '*' : ' '} ${details}\n`);
  }
};

export const tag: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'a|annotate m|message= d|delete l|list f|force', { status: 129 });
  const [name, target = 'HEAD'] = options.operands;
  if (name === undefined || options.has('l'))
    return repo.call.printLines(
      (await repo.refsUnder('tags')).flatMap(([known]) => (globRegex(name ?? '*').test(known) ? known : [])),
    );
  if (options.has('d')) {
    const oid = await repo.ref(`refs/tags/${name}`);
    if (!oid) throw new Failure(`error: tag '${name}' not found.`);
    await git.deleteRef({ ...repo.store, ref: `refs/tags/${name}` });
    return repo.call.print(`Deleted tag '${name}' (was ${short(oid)})\n`);
  }
  const [ref, { oid }] = [
    await checkNewName(repo, 'tag', name, options.has('f')),
    await commitAt(repo, target),
  ];
  if (!options.has('a', 'm')) return repo.setRef(ref, oid);
  if (!options.has('m')) throw fatal('no tag message? Give it with -m.');
  const annotation = {
    object: oid,
    type: 'commit' as const,
    tag: name,
    tagger: await repo.person('COMMITTER'),
    message: tidyMessage(options.all('m').join('\n\n')).trimEnd(),
  };
  await repo.setRef(ref, await git.writeTag({ ...repo.store, tag: annotation }));
};
