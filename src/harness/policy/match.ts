import { wildcard } from '../../../common/command-pattern';
import { pathMatcher } from '../../../common/path-pattern';
import { memoize } from '../../model/memoize';
import type { Part } from './parts';
import { matchesLoosely, matchesStrictly, type Match } from './patterns';
import type { Rule } from './rule';
import type { Touch } from './touches';

/** A rule that keeps one of these tools from a path keeps every other way of doing the same from it too. */
const ACCESS_OF = new Map<string | undefined, Touch['access']>([
  ['read_file', 'read'],
  ['write_file', 'write'],
  ['edit_file', 'write'],
]);

/** Every call is held against every rule, so each rule's pattern is compiled once. */
const matchersOf = memoize(({ path = '' }: Rule) => ({
  exact: pathMatcher(path, 'exact'),
  any: pathMatcher(path, 'any'),
}));

const namesTool = (rule: Rule, tool: string): boolean => !rule.tool || wildcard(rule.tool.trim(), tool);

/** A rule that allows is read narrowly: it must cover all of the part. */
export function permits(rule: Rule, tool: string, { command, touches, effect }: Part): boolean {
  if (!namesTool(rule, tool)) return false;
  if (rule.command && !(command && matchesStrictly(rule.command, command))) return false;
  if (!rule.path) return true;
  // That a program is given a permitted file says nothing of what the program does.
  if (!rule.command && effect !== 'edit') return false;
  const matches = matchersOf(rule).exact;
  return touches.length > 0 && touches.every(({ path }) => path !== undefined && matches(path));
}

/** A rule that asks or denies is read widely: it is enough that it catches something in the part. */
export function catches(rule: Rule, tool: string, part: Part): Match {
  const access = rule.path ? ACCESS_OF.get(rule.tool) : undefined;
  if (!access && !namesTool(rule, tool)) return 'no';
  if (!rule.command && !rule.path) return 'yes';
  if (part.effect === 'unknown') return 'maybe';

  const matches: Match[] = [];
  if (rule.command) matches.push(part.command ? matchesLoosely(rule.command, part.command) : 'no');
  if (rule.path) {
    const touches = part.touches.filter((touch) => !access || touch.access === access);
    matches.push(touchesPath(rule, touches));
  }
  return matches.includes('no') ? 'no' : matches.includes('maybe') ? 'maybe' : 'yes';
}

function touchesPath(rule: Rule, touches: Touch[]): Match {
  const matches = matchersOf(rule).any;
  if (touches.some(({ path }) => path !== undefined && matches(path))) return 'yes';
  return touches.some(({ path }) => path === undefined) ? 'maybe' : 'no';
}
