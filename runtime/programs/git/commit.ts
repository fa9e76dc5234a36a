import { Failure } from '../../shell/errors.ts';
import { Options, parseOptions } from '../../shell/options.ts';
import { dateOf } from './commit-format.ts';
import { compare } from './comparison.ts';
import { formatDifferences } from './diff-format.ts';
import { stagedIn } from './index-file.ts';
import { Pathspec } from './pathspec.ts';
import { type Repository, short, type Subcommand, subjectOf } from './repository.ts';
import { status } from './status.ts';
import { differing, workingFiles } from './worktree.ts';

export function tidyMessage(text: string): string {
  return `${text
    .replace(/[ \t\r]+$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')}\n`;
}

function withTrailer(message: string, trailer: string): string {
  if (message.endsWith(`\n${trailer}\n`)) return message;
  return `${message}${/\n\n([\w-]+: .*\n)+$/.test(message) ? '' : '\n'}${trailer}\n`;
}

/** What git prints after making a commit. */
export async function announce(repo: Repository, oid: string, extra = ''): Promise<void> {
  const commit = await repo.commit(oid);
  const { author, committer, parent } = commit;
  const by =
    author.name === committer.name && author.email === committer.email
      ? ''
      : ` Author: ${author.name} <${author.email}>\n`;
  const changes = await formatDifferences(
    repo,
    await compare(repo, await repo.files(parent[0]), await repo.files(oid)),
    new Options(),
    ['shortstat', 'summary'],
  );
  const root = parent.length === 0 && extra === '' ? ' (root-commit)' : '';
  await repo.call.print(
    `[${(await repo.branch()) ?? 'detached HEAD'}${root} ${short(oid)}] ${subjectOf(commit)}\n${by}${extra}${changes}`,
  );
}

export const commit: Subcommand = async (repo, args) => {
  const options = parseOptions(
    args,
    'm|message= F|file= a|all q|quiet amend no-edit allow-empty author= s|signoff trailer= n|no-verify no-gpg-sign',
    { status: 129 },
  );
  const [head, headFiles] = [await repo.ref('HEAD'), await repo.headFiles()];
  const amended = options.has('amend') && head ? await repo.commit(head) : undefined;
  const only = options.operands.length > 0 ? new Pathspec(repo, options.operands) : undefined;
  let index = await repo.index();
  const [unmatched] = only?.unmatched([...index.keys(), ...headFiles.keys()]) ?? [];
  if (unmatched !== undefined)
    throw new Failure(`error: pathspec '${unmatched}' did not match any file(s) known to git`);
  if (only) index = only.overlay(index, await workingFiles(repo, only.select(index)));
  else if (options.has('a')) index = await workingFiles(repo, index);
  const files = stagedIn(only?.overlay(headFiles, index) ?? index);
  if (!amended && !options.has('allow-empty') && differing(headFiles, files).length === 0) {
    repo.call.status = 1;
    return status(repo, []);
  }
  const file = options.get('F');
  const message = tidyMessage(
    file ? await repo.call.readText(file) : options.all('m').join('\n\n') || (amended?.message ?? ''),
  );
  if (message === '\n')
    throw new Failure(
      'Aborting commit due to empty commit message. There is no editor here: give it with -m.',
    );
  const [, name, email] = /^(.*?)\s*<(.*)>$/.exec(options.get('author') ?? '') ?? [];
  const author = { ...(amended?.author ?? (await repo.person('AUTHOR'))), ...(name && { name, email }) };
  const signer = await repo.person('COMMITTER');
  const trailers = [
    ...(options.has('s') ? [`Signed-off-by: ${signer.name} <${signer.email}>`] : []),
    ...options.all('trailer').map((trailer) => trailer.replace(/\s*[=:]\s*/, ': ')),
  ];
  const parents = amended?.parent ?? (head ? [head] : []);
  const { oid } = await repo.writeCommit(files, parents, trailers.reduce(withTrailer, message), author);
  await repo.writeIndex(index);
  await repo.advance(oid);
  if (!options.has('q')) await announce(repo, oid, amended && ` Date: ${dateOf(author)}\n`);
};
