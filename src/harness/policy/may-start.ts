import { messageOf } from '../../../common/errors';
import type { SandboxFiles, SandboxHost } from '../../sandbox/sandbox';
import { byRule } from './decide';
import { catches } from './match';
import { partsOfSteps, type Part } from './parts';
import { wildcard } from './patterns';
import type { Rule } from './rule';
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
