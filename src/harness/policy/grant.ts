import type { Part } from './parts';
import type { Rule } from './rule';
import { isOption, programOf, type ParsedCommand } from './shell/word';

/**
 * The rules that "allow for this session" adds: this very command, this one file, this one tool.
 * Undefined where no rule would be that narrow.
 */
export function grantFor(tool: string, { effect, command, page, touches }: Part): Rule[] | undefined {
  if (effect === 'external' || effect === 'tests' || page) return [{ effect: 'allow', tool }];
  if (command) return isFixed(command) ? [{ effect: 'allow', command: patternOf(command) }] : undefined;

  const paths = touches.flatMap(({ path }) => (path && !path.startsWith('/') ? [path] : []));
  if (effect !== 'edit' || paths.length === 0 || paths.length < touches.length) return undefined;
  return paths.map((path) => ({ effect: 'allow', path: `/${path.replace(/[*?[\]\\]/g, '\\$&')}` }));
}

/** False where the same words could do something else next time, as `node` does with what is piped to it. */
function isFixed({ env, words }: ParsedCommand): boolean {
  if ([...env, ...words].some((word) => word.kind === 'dynamic')) return false;
  if (!/^(node|python3?|perl|ruby|source|\.)$/.test(programOf(words))) return true;
  const args = words.slice(1);
  if (args.some(({ text }) => text === '-' || text.startsWith('/dev/'))) return false;
  return args.some((word) => !isOption(word) || /^(--test|--version|-v)$/.test(word.text));
}

function patternOf({ env, words }: ParsedCommand): string {
  const quote = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`;
  return [...env, ...words].map(({ text }) => (/^[\w@%+=:,./-]+$/.test(text) ? text : quote(text))).join(' ');
}
