import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing } from '../../shell/files.ts';
import { parseOptions } from '../../shell/options.ts';
import { baseName, isWithin, joinPath, relativePath } from '../../shell/paths.ts';
import { leadsOutside } from '../../shell/tar.ts';
import type { Snapshot } from './index-file.ts';
import { fromHere, Pathspec } from './pathspec.ts';
import { fatal, type Repository, type Subcommand } from './repository.ts';
import {
  collapse,
  differing,
  findUntracked,
  hashContents,
  removeFile,
  untrackedWithheld,
  workingFiles,
} from './worktree.ts';

/** The index, with an empty entry for each of these files that it lacks. */
function announced(repo: Repository, index: Snapshot, files: Snapshot): Snapshot {
  const oid = hashContents(repo, new Uint8Array());
  const empty: Snapshot = new Map(
    [...files].map(([path, { mode }]) => [path, { oid, mode, intentToAdd: true }]),
  );
  return new Map([...empty, ...index]);
}

export const updateIndex: Subcommand = async (repo, args) => {
  const options = parseOptions(
    args,
    'skip-worktree no-skip-worktree assume-unchanged no-assume-unchanged refresh q',
    { status: 129 },
  );
  const [index, flags] = [await repo.index(), await repo.indexFlags()];
  const setting = (name: string, otherwise = false): boolean =>
    options.has(name, `no-${name}`) ? options.last(name, `no-${name}`) === name : otherwise;
  if (options.operands.length > 0 && !options.list.some(([key]) => key.includes('-')))
    throw fatal("this git's update-index only sets flags; stage files with git add");
  for (const name of options.operands) {
    const path = relativePath(repo.root, repo.call.path(name));
    if (!index.has(path)) throw fatal(`Unable to mark file ${name}`);
    flags.set(path, {
      skipWorktree: setting('skip-worktree', flags.get(path)?.skipWorktree),
      assumeUnchanged: setting('assume-unchanged', flags.get(path)?.assumeUnchanged),
    });
  }
  await repo.writeIndex(index);
};

export const add: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'A|all u|update f|force n|dry-run v|verbose N|intent-to-add', {
    status: 129,
  });
  if (options.operands.length === 0 && !options.has('A', 'u'))
    return repo.call.printError(
      "Nothing specified, nothing added.\nhint: Maybe you wanted to say 'git add .'?\n",
    );
  const pathspec = new Pathspec(repo, options.operands);
  const index = await repo.index();
  const ignores = options.has('f') ? 'nothing' : 'rules';
  const { untracked, ignored } = options.has('u')
    ? { untracked: [], ignored: [] }
    : await findUntracked(repo, index, ignores);
  const known = options.has('u')
    ? index
    : new Map([...index, ...(await untrackedWithheld(repo, index, ignores))]);
  const candidates = [...known.keys(), ...untracked];
  const refused: string[] = [];
  for (const spec of pathspec.unmatched(candidates)) {
    if (!(await orMissing(repo.fs.lstat(repo.call.path(spec)))))
      throw fatal(`pathspec '${spec}' did not match any files`);
    const path = relativePath(repo.root, repo.call.path(spec));
    if (ignored.some((other) => isWithin(other.replace(/\/$/, ''), path))) refused.push(spec);
  }
  const present = await workingFiles(
    repo,
    known,
    candidates.filter((path) => pathspec.matches(path)),
  );
  const staged = options.has('N') ? announced(repo, index, present) : pathspec.overlay(index, present);
  if (options.has('n', 'v'))
    await repo.call.printLines(
      differing(index, staged).map((path) => `${staged.has(path) ? 'add' : 'remove'} '${path}'`),
    );
  if (!options.has('n')) await repo.writeIndex(staged);
  if (refused.length > 0)
    throw new Failure(
      `The following paths are ignored by one of your .gitignore files:\n${refused.join('\n')}\nhint: Use -f if you really want to add them.`,
    );
};

export const rm: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'r f|force cached q|quiet ignore-unmatch', { status: 129 });
  if (options.operands.length === 0) throw fatal('No pathspec was given. Which files should I remove?');
  const pathspec = new Pathspec(repo, options.operands);
  const [whole, flags] = [await repo.index(), await repo.indexFlags()];
  const index = new Map([...whole].filter(([path]) => !flags.get(path)?.skipWorktree));
  const [unmatched] = pathspec.unmatched([...index.keys()]);
  if (unmatched !== undefined && !options.has('ignore-unmatch'))
    throw fatal(`pathspec '${unmatched}' did not match any files`);
  for (const name of options.has('r') ? [] : options.operands)
    if (await isFolder(repo.fs, repo.call.path(name)))
      throw fatal(`not removing '${name}' recursively without -r`);
  const chosen = pathspec.select(index);
  const present = await workingFiles(repo, chosen);
  const unsaved = [...differing(present, chosen), ...differing(await repo.headFiles(), chosen)].find((path) =>
    present.has(path),
  );
  if (unsaved && !options.has('f', 'cached'))
    throw new Failure(
      `error: the following file has local modifications:\n    ${unsaved}\n(use --cached to keep the file, or -f to force removal)`,
    );
  for (const path of chosen.keys()) {
    if (!options.has('q')) await repo.call.print(`rm '${path}'\n`);
    if (!options.has('cached')) await removeFile(repo, path);
  }
  await repo.writeIndex(new Map([...whole].filter(([path]) => !chosen.has(path))));
};

export const mv: Subcommand = async (repo, args) => {
  const { call, root } = repo;
  const options = parseOptions(args, 'f|force', { status: 129 });
  const target = options.operands.pop() ?? '';
  if (options.operands.length === 0) throw new Failure('usage: git mv <source>... <destination>', 129);
  const intoFolder = await isFolder(repo.fs, call.path(target));
  for (const source of options.operands) {
    const destination = intoFolder ? joinPath(target, baseName(source)) : target;
    const [from, to] = [relativePath(root, call.path(source)), relativePath(root, call.path(destination))];
    const index = await repo.index();
    const problem = (what: string): Failure => fatal(`${what}, source=${from}, destination=${to}`);
    if (![...index.keys()].some((path) => isWithin(from, path))) throw problem('not under version control');
    if (leadsOutside(to)) throw problem('outside repository');
    if (!options.has('f') && (await orMissing(repo.fs.lstat(call.path(destination)))))
      throw problem('destination exists');
    await repo.fs.mv(call.path(source), call.path(destination));
    const flags = await repo.indexFlags();
    for (const [path, flag] of [...flags])
      if (isWithin(from, path)) flags.set(to + path.slice(from.length), flag);
    await repo.writeIndex(
      new Map(
        [...index]
          .filter(([path]) => path !== to)
          .map(([path, blob]) => [isWithin(from, path) ? to + path.slice(from.length) : path, blob]),
      ),
    );
  }
};

export const clean: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'f|force n|dry-run d x q|quiet', { status: 129 });
  if (!options.has('f', 'n'))
    throw fatal('clean.requireForce defaults to true and neither -i, -n, nor -f given; refusing to clean');
  const pathspec = new Pathspec(repo, options.operands.length > 0 ? options.operands : ['.']);
  const index = await repo.index();
  const { untracked, ignored } = await findUntracked(repo, index, options.has('x') ? 'nothing' : 'rules');
  const chosen = untracked.filter((path) => pathspec.matches(path));
  const staying = [...ignored, ...untracked.filter((path) => !pathspec.matches(path))];
  for (const entry of collapse(chosen, index)) {
    if (entry.endsWith('/') && !options.has('d') && options.operands.length === 0) continue;
    const paths = chosen.filter((path) => isWithin(entry, path));
    const shown = staying.some((path) => isWithin(entry, path)) ? paths : [entry];
    if (!options.has('q'))
      await repo.call.printLines(
        shown.map((path) => `${options.has('n') ? 'Would remove' : 'Removing'} ${fromHere(repo, path)}`),
      );
    for (const path of options.has('n') ? [] : paths) await removeFile(repo, path);
  }
};
