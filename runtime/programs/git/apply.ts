import { applyHunks, parsePatch, reversed } from '../coreutils/diff/hunks.ts';
import { Failure } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';
import { leadsOutside } from '../../shell/tar.ts';
import { decode, encode } from '../../shell/text.ts';
import { Pathspec } from './pathspec.ts';
import type { Repository } from './repository.ts';
import { differing, hashContents, workingFiles, writeFiles } from './worktree.ts';

/** All of the patch applies, or none of it does. It needs no repository, unless the index is to change too. */
export async function apply(repo: Repository, args: string[]): Promise<void> {
  const options = parseOptions(args, 'check R|reverse p= recount index cached whitespace= v|verbose', {
    status: 129,
  });
  const patches = parsePatch(await repo.call.readText(options.operands[0] ?? '-'), options.has('recount'));
  if (patches.length === 0) throw new Failure('error: No valid patches in input', 128);
  const stripped = (name: string | undefined): string | undefined =>
    name
      ?.split('/')
      .slice(options.integer('p') ?? 1)
      .join('/');
  const paths = patches.flatMap(({ from, to }) => [stripped(from) ?? [], stripped(to) ?? []].flat());
  const unsafe = paths.find((path) => leadsOutside(path) || /^(\/|$)|(^|\/)\.git(\/|$)/i.test(path));
  if (unsafe !== undefined) throw new Failure(`error: invalid path '${unsafe}'`, 128);
  const before = options.has('cached') ? await repo.index() : await workingFiles(repo, new Map(), paths);
  const after = new Map(before);
  for (const patch of options.has('R') ? patches.map(reversed) : patches) {
    const [from, to] = [stripped(patch.from), stripped(patch.to)];
    const old = from === undefined ? undefined : after.get(from);
    if (from !== undefined && !old) throw new Failure(`error: ${from}: No such file or directory`);
    if (to !== undefined && to !== from && after.has(to))
      throw new Failure(`error: ${to}: already exists in working directory`);
    const hidden =
      options.has('cached') && (await repo.hidden.reason([from ?? '', to ?? ''].filter(Boolean), old));
    if (hidden) throw new Failure(`error: cannot patch ${from ?? to}: ${hidden}`);
    const { text, outcomes } = applyHunks(decode(await repo.contents(old?.oid)), patch.hunks, 0);
    const failed = outcomes.find(({ fit }) => !fit);
    if (failed)
      throw new Failure(
        `error: patch failed: ${from}:${failed.hunk.start + 1}\nerror: ${from}: patch does not apply`,
      );
    after.delete(from ?? '');
    if (to !== undefined)
      after.set(to, {
        oid: hashContents(repo, encode(text)),
        mode: patch.mode ? 0o100000 | patch.mode : (old?.mode ?? 0o100644),
      });
  }
  if (options.has('check')) return;
  if (options.has('cached')) return repo.writeIndex(after);
  await writeFiles(repo, after, differing(before, after));
  if (options.has('index'))
    await repo.writeIndex(
      new Pathspec(
        repo,
        paths.map((path) => `:/${path}`),
      ).overlay(await repo.index(), after),
    );
}
