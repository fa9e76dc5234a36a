import { wildcard } from '../../../common/command-pattern';
import { messageOf } from '../../../common/errors';
import type { DenyRule, SandboxFiles, SandboxHost } from '../../sandbox/sandbox';
import { byRule } from './decide';
import { catches } from './match';
import { partsOfSteps, type Part } from './parts';
import { describeRule, type Rule } from './rule';
import { stepsOfCommand } from './shell/steps';
import { literal, textOf } from './shell/word';

/** The shell does not know which tool called it, and goes by this one's rules. */
const SHELL_TOOL = 'bash';

export function holdsInShell({ effect, tool = '*', command, path }: Rule): boolean {
  if (effect !== 'deny') return false;
  return path
    ? wildcard(tool, SHELL_TOOL) || tool.endsWith('_file')
    : !!command && wildcard(tool, SHELL_TOOL);
}

/** The deny rules, for a sandbox that can hold every program to them at the files. */
export function denyRulesOf(rules: Rule[]): DenyRule[] {
  return rules.filter(holdsInShell).map((rule) => {
    const { tool = '*', path, command } = rule;
    const names = (...tools: string[]): boolean =>
      [SHELL_TOOL, ...tools].some((each) => wildcard(tool.trim(), each));
    const reason = [`denied by the rule “${describeRule(rule)}”`, rule.reason?.trim()]
      .filter(Boolean)
      .join(': ');
    return { path, command, read: names('read_file'), write: names('write_file', 'edit_file'), reason };
  });
}

/** The second look at deny rules: as each command starts, with its words expanded, whoever started it. */
export function createMayStart(
  rules: () => Rule[],
  files: SandboxFiles,
): NonNullable<SandboxHost['mayStart']> {
  async function refusal(argv: string[], cwd: string): Promise<string | undefined> {
    const denying = rules().filter(holdsInShell);
    const steps = stepsOfCommand({ env: [], words: argv.map(literal) });
    const parts = denying.some((rule) => rule.path)
      ? await partsOfSteps(steps, cwd, files)
      : steps.flatMap((step): Part[] =>
          step.kind === 'command'
            ? [{ ...step, effect: 'command', label: textOf(step.command), touches: [] }]
            : [],
        );
    for (const part of parts) {
      const rule = denying.find((each) => catches(each, SHELL_TOOL, part) === 'yes');
      if (rule) return byRule(rule, part.label).reason;
    }
    return undefined;
  }
  return (argv, cwd) => refusal(argv, cwd).catch((error) => `The policy check failed: ${messageOf(error)}`);
}
