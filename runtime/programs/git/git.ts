import * as library from 'isomorphic-git';
import { Call, type Tool } from '../../shell/call.ts';
import { Failure, reasonOf } from '../../shell/errors.ts';
import { isFolder, readTextIfThere } from '../../shell/files.ts';
import { Help, parseOptions } from '../../shell/options.ts';
import { joinPath } from '../../shell/paths.ts';
import { splitLines } from '../../shell/text.ts';
import { apply } from './apply.ts';
import { branch, checkout, reset, restore, switchBranch, tag } from './branches.ts';
import { commit } from './commit.ts';
import { diff } from './diff.ts';
import { blame, log, revList, show } from './history.ts';
import { merge, replay } from './merge.ts';
import { OWN_FILES } from './own-files.ts';
import { QUERIES } from './queries.ts';
import { fatal, globalStore, Repository, type Store, type Subcommand } from './repository.ts';
import { add, clean, mv, rm, updateIndex } from './staging.ts';
import { stash } from './stash.ts';
import { status } from './status.ts';

const COMMANDS = new Map<string, Subcommand>(
  Object.entries({
    ...{
      add,
      blame,
      branch,
      checkout,
      clean,
      commit,
      diff,
      log,
      merge,
      mv,
      reset,
      restore,
      rm,
      show,
      stash,
      status,
      tag,
    },
    ...{
      switch: switchBranch,
      'update-index': updateIndex,
      'rev-list': revList,
      'cherry-pick': replay('cherry-pick'),
      revert: replay('revert'),
    },
    ...QUERIES,
  }),
);
const NEEDS_NETWORK = ['clone', 'fetch', 'pull', 'push', 'ls-remote', 'submodule'];

async function init(call: Call, args: string[], overrides: Map<string, string>): Promise<void> {
  const options = parseOptions(args, 'q|quiet b|initial-branch=', { status: 129 });
  const repo = new Repository(call, call.path(options.operands[0] ?? '.'), overrides);
  const existed = await isFolder(call.fs, repo.store.gitdir);
  await library.init({
    ...repo.store,
    dir: repo.root,
    defaultBranch: options.get('b') ?? (await repo.config('init.defaultBranch')) ?? 'master',
  });
  // isomorphic-git's defaults suit a file system without modes, links or letter case.
  const settings = existed
    ? {}
    : { 'core.filemode': true, 'core.symlinks': undefined, 'core.ignorecase': undefined };
  for (const [path, value] of Object.entries(settings))
    await library.setConfig({ ...repo.store, path, value });
  if (!options.has('q'))
    await call.print(
      `${existed ? 'Reinitialized existing' : 'Initialized empty'} Git repository in ${repo.store.gitdir}/\n`,
    );
}

async function settingsIn(call: Call, { gitdir }: Store): Promise<string[]> {
  let section = '';
  return splitLines((await readTextIfThere(call.fs, joinPath(gitdir, 'config'))) ?? '').flatMap((line) => {
    section = /^\s*\[(.*)\]/.exec(line)?.[1]?.replace(/ "(.*)"/, '.$1') ?? section;
    const [, key, value] = /^\s*([\w-]+)\s*=\s*(.*?)\s*$/.exec(line) ?? [];
    return key ? `${section}.${key.toLowerCase()}=${value}` : [];
  });
}

async function config(call: Call, repo: Repository | undefined, args: string[]): Promise<void> {
  const options = parseOptions(args, 'global local get unset l|list add', { status: 129 });
  const [path = '', value] = options.operands;
  const own = options.has('global') ? globalStore(call) : repo?.store;
  const stores = [...(options.has('global', 'local') ? [] : [globalStore(call)]), ...(own ? [own] : [])];
  if (options.has('l'))
    return call.printLines((await Promise.all(stores.map((store) => settingsIn(call, store)))).flat());
  if (!path.includes('.')) throw new Failure(`error: key does not contain a section: ${path}`);
  if (value !== undefined || options.has('unset')) {
    if (!own) throw fatal('not in a git directory');
    return library.setConfig({ ...own, path, value, append: options.has('add') });
  }
  const values: unknown[] = await Promise.all(stores.map((store) => library.getConfig({ ...store, path })));
  const found = values.findLast((one) => one !== undefined);
  if (found === undefined) call.status = 1;
  else await call.printLines([String(found)]);
}

async function dispatch(
  call: Call,
  [name = '', ...args]: string[],
  overrides: Map<string, string>,
): Promise<void> {
  if (name === 'init') return init(call, args, overrides);
  if (name === 'version') return call.print("git version 2.39.5 (Tabwright's own, on isomorphic-git)\n");
  if (NEEDS_NETWORK.includes(name))
    throw fatal(
      `git ${name} needs the network, which git does not have in this sandbox. Commits stay in the local repository.`,
    );
  if (args.includes('--no-index')) throw fatal('use diff -u to compare files outside the index');
  const repo = await Repository.find(call, overrides);
  if (name === 'config') return config(call, repo, args);
  if (name === 'apply') return apply(repo ?? new Repository(call, call.cwd, overrides), args);
  const command = COMMANDS.get(name);
  if (!command)
    throw new Failure(
      `git: '${name}' is not a command of this sandbox's git. It has: ${['init', 'config', 'apply', ...COMMANDS.keys()].sort().join(', ')}.`,
    );
  if (!repo) throw fatal('not a git repository (or any of the parent directories): .git');
  const unreadable = await readTextIfThere(call.fs, `${repo.store.gitdir}/${OWN_FILES.unreadable}`);
  if (unreadable) throw fatal(unreadable);
  await command(repo, args);
}

export const git: Tool = async (outer) => {
  const options = parseOptions(outer.args, 'C= c= P|no-pager v|version', {
    stopAtOperand: true,
    status: 129,
  });
  const cwd = outer.path(options.get('C') ?? '.');
  if (!(await isFolder(outer.fs, cwd)))
    throw fatal(`cannot change to '${options.get('C')}': No such file or directory`);
  const call = new Call('git', options.operands, outer.system, { ...outer, cwd });
  const overrides = new Map(
    options
      .all('c')
      .map((setting) => [setting.replace(/=.*/s, '').toLowerCase(), setting.replace(/^[^=]*=/, '')]),
  );
  try {
    await dispatch(call, options.has('v') ? ['version'] : options.operands, overrides);
    outer.status = call.status;
  } catch (error) {
    if (error instanceof Help) throw error;
    // Git's messages begin with "fatal:" or "error:", not with its name.
    const reason = reasonOf(error);
    await outer.printError(error instanceof Failure ? reason && `${reason}\n` : `fatal: ${reason}\n`);
    outer.status = error instanceof Failure ? error.status : 128;
  }
};
