import { messageOf } from '../../../common/errors';
import type { SandboxFiles } from '../../sandbox/sandbox';
import type { Log } from '../log/log';
import { catches } from './match';
import type { Part } from './parts';
import { POLICY_FILE, readPolicyFile } from './policy-file';
import type { Rule } from './rule';
import { GUARD_REASON, trustedPolicyFile } from './trusted';

export type ProjectRules =
  | {
      rules: Rule[];
      /** The rules that keep the agent from changing the policy file unasked. */
      guardsFor(parts: Part[]): Rule[];
    }
  | { problem: string };

/** What a project adds to the user's rules. It never rejects: a file that cannot be read is a problem. */
export async function projectRules(files: SandboxFiles, log: Log | undefined): Promise<ProjectRules> {
  try {
    const versions = [await readPolicyFile(files), log && (await trustedPolicyFile(log))];
    const rules: Rule[] = [];
    for (const version of versions) {
      if (version && 'problem' in version) return broken(version.problem);
      rules.push(...(version?.rules ?? []));
    }
    const paths = new Set([POLICY_FILE, (await files.realPath(POLICY_FILE)) ?? POLICY_FILE]);
    const guards = [...paths].map((path): Rule => ({
      effect: 'ask',
      tool: 'write_file',
      path: `/${path}`,
      reason: GUARD_REASON,
    }));
    // With no rules to lose, a command that only might write the file is no reason to ask.
    const surely = (parts: Part[]): Rule[] =>
      guards.filter((guard) => parts.some((part) => catches(guard, '', part) === 'yes'));
    return { rules, guardsFor: rules.length > 0 ? () => guards : surely };
  } catch (error) {
    return broken(messageOf(error));
  }
}

function broken(cause: string): ProjectRules {
  return {
    problem: `The project’s ${POLICY_FILE} is broken: ${cause}. Every call is denied until the user mends or removes it.`,
  };
}
