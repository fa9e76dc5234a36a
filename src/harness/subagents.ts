import { randomId } from '../../common/id';
import type { AgentOptions } from './agent-types';
import type { Draft } from './log/entry';
import { Log } from './log/log';
import { isStep } from './log/tree';
import type { Subagent } from './run';
import type { Settings } from './settings';
import type { SubagentReport, SubagentRequest, Tool } from './tool';

/** A subagent may delegate once more, and that one may not. */
const MAX_DEPTH = 2;

/** A subagent is the same loop on a log of its own. All that its parent hears is its answer. */
export async function runSubagent(
  { task, access, callId, onOutput }: SubagentRequest,
  within: NonNullable<AgentOptions['subagents']> & {
    parent: Subagent | undefined;
    settings: Settings;
    work(log: Log, subagent: Subagent): Promise<Draft<'stop'>>;
  },
): Promise<SubagentReport> {
  const { parent, settings, work, openLog = () => ({ id: randomId(), log: new Log() }) } = within;
  const { id, log } = await openLog({ task, callId, parent: parent?.id });
  log.subscribe((entry) => {
    if (entry.type === 'result')
      onOutput(`${entry.tool} ${entry.details.command ?? entry.details.path ?? ''}\n`);
  });
  log.append({ type: 'config', settings });
  log.append({ type: 'user', text: task });

  const ending = await work(log, { id, task, access, depth: (parent?.depth ?? 0) + 1 });
  const { reason, message, summary = '' } = log.append(ending);
  await log.stored();

  const finished = reason === 'done';
  const answer = finished
    ? log.history.findLast(isStep)?.text
    : `The subagent did not finish. ${message} ${summary}`;
  return { session: id, finished, answer: answer?.trim() ?? '' };
}

export function suitsSubagent({ name, effect }: Tool, { access, depth }: Subagent): boolean {
  if (name === 'delegate') return access === 'write' && depth < MAX_DEPTH;
  // Fanning out again would multiply the concurrency, and notes belong in the user's own session.
  if (name === 'fan_out' || name === 'note') return false;
  return access === 'write' || effect === 'read';
}
