import type { DenyRule, SandboxFiles, SandboxHost } from '../../sandbox/sandbox';
import type { Log } from '../log/log';
import type { Settings } from '../settings';
import { decide } from './decide';
import { failClosed } from './fail-closed';
import { createMayStart, denyRulesOf, holdsInShell } from './may-start';
import type { Network } from './modes';
import { partsOf } from './parts';
import type { Policy } from './policy';
import { projectRules } from './project-rules';
import type { Rule } from './rule';

export { runsExactly } from './runs-exactly';

export interface PolicyOptions {
  /** Read at each decision, so that a change in the middle of a run counts at once. */
  settings: () => Pick<Settings, 'mode' | 'rules'>;
  network: Network;
  files: SandboxFiles;
  /** Tells which version of the project's policy file the user stands behind. */
  log?: Log;
}

export interface Guards {
  policy: Policy;
  /** Undefined when no rule needs it, since it costs a message for each command. */
  mayStart: SandboxHost['mayStart'];
  /** As they stand now. */
  denyRules(): DenyRule[];
}

/** The policy of one run. */
export async function createPolicy({ settings, network, files, log }: PolicyOptions): Promise<Guards> {
  const project = await projectRules(files, log);
  if ('problem' in project) {
    const reason = project.problem;
    return { policy: () => ({ verdict: 'deny', reason }), mayStart: async () => reason, denyRules: () => [] };
  }

  const rules = (): Rule[] => [...project.rules, ...settings().rules];
  const mayStart = rules().some(holdsInShell) ? createMayStart(rules, files) : undefined;
  const rechecked = (rule: Rule): boolean => mayStart !== undefined && holdsInShell(rule);

  const policy: Policy = async (action) => {
    const parts = await partsOf(action, files);
    const guards = project.guardsFor(parts);
    return decide(action, parts, {
      mode: settings().mode,
      rules: [...guards, ...rules()],
      network,
      rechecked,
    });
  };
  return { policy: failClosed(policy), mayStart, denyRules: () => denyRulesOf(rules()) };
}
