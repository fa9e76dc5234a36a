import { pathMatcher } from '../../common/path-pattern.ts';
import { WORKSPACE, type DenyRule } from '../contract.ts';
import { systemError } from '../kernel/system-error.ts';
import { FileSystem, type FileHooks } from './file-system.ts';
import { isBelow, nameOf } from './paths.ts';
import type { Volume, Write } from './volume.ts';

/** A rule on `test/` does not mean a package's tests, nor a branch of that name. It covers these only if it names them. */
const NOT_THE_PROJECT = ['node_modules', '.git'];

type Covering = DenyRule & { covers(path: string): boolean };

/** Keeps one job from the paths that its deny rules name. Names and sizes stay visible, so that tools can walk the tree. */
export function denyingHooks(volume: Volume, rules: DenyRule[]): FileHooks {
  const onPaths = rules.flatMap((rule): Covering[] =>
    rule.path && !rule.command ? [{ ...rule, covers: coverageOf(rule.path, volume) }] : [],
  );
  if (onPaths.length === 0) return {};

  const refusal = (access: 'read' | 'write', path: string): string | undefined =>
    onPaths.find((rule) => rule[access] && rule.covers(path))?.reason;
  function demand(access: 'read' | 'write', path: string): void {
    const reason = refusal(access, path);
    if (reason) throw systemError('EACCES', reason);
  }

  function check(write: Write): void {
    demand('write', write.path);
    if (write.op === 'remove') volume.walk(write.path, (path) => demand('write', path));
    if (write.op !== 'move') return;
    // A move reads and removes all that it takes along, and writes each under its new name.
    volume.walk(write.from, (path) => {
      demand('read', path);
      demand('write', path);
      demand('write', write.path + path.slice(write.from.length));
    });
  }
  return { check, readRefusal: (path) => refusal('read', path) };
}

function coverageOf(pattern: string, volume: Volume): (path: string) => boolean {
  const matches = pathMatcher(pattern, 'any');
  const exempt = NOT_THE_PROJECT.filter((name) => !pattern.includes(name));
  const isNamed = (path: string): boolean =>
    isBelow(path, WORKSPACE) &&
    !exempt.some((name) => `${path}/`.includes(`/${name}/`)) &&
    matches(path.slice(WORKSPACE.length + 1));

  // Operations arrive with their links followed, so a rule on a link must cover what the link leads to.
  const files = new FileSystem(volume);
  const targets: string[] = [];
  volume.walk(WORKSPACE, (path, { kind }) => {
    const found = kind === 'symlink' && isNamed(path) && files.lookUp(path, true);
    if (typeof found === 'object') targets.push(found.path);
    return !NOT_THE_PROJECT.includes(nameOf(path));
  });
  return (path) => isNamed(path) || targets.some((target) => path === target || isBelow(path, target));
}
