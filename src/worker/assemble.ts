import { modelCaller, type CallerParts } from '../harness/call-model';
import type { Log } from '../harness/log/log';
import { isStep } from '../harness/log/tree';
import type { Meter } from '../harness/meter';
import type { Policy } from '../harness/policy/policy';
import type { User } from '../harness/question';
import type { Run } from '../harness/run';
import { runTask } from '../harness/run-task';
import type { Settings } from '../harness/settings';
import { standardPieces } from '../harness/standard-pieces';
import type { Tool } from '../harness/tool';
import type { Workspace } from '../harness/workspace';
import type { Model } from '../model/model';
import type { StartSubagent } from '../tools/subagents';
import { builtInTools, type ToolParts } from './toolbox';

/** A subagent may delegate once more, and that one may not. */
const MAX_DEPTH = 2;

/** What an agent and all its subagents share for one run: one policy, one budget, one Stop. */
export interface Shared extends Pick<ToolParts, 'shell' | 'project' | 'pastSessions'>, Pick<Run, 'grant'> {
  model: Model;
  workspace: Workspace;
  policy: Policy;
  meter: Meter;
  signal: AbortSignal;
  mcpTools: Tool[];
  settings(): Settings;
  userFor(subagentTask?: string): User;
  openSubagentLog(
    parent: { session: string; callId: string },
    task: string,
  ): Promise<{ session: string; log: Log }>;
}

/** What each of them has for itself. */
export interface Own extends Pick<Run, 'log' | 'catchUp' | 'onOutput'>, Pick<CallerParts, 'onStream'> {
  session: string;
  /** Absent for the agent that the user talks to. */
  subagent?: { task: string; access: 'read' | 'write'; depth: number };
}

/** Wires the tools, the pieces and the model into something that the loop can run. */
export function assembleRun(shared: Shared, own: Own): Run {
  const { model, workspace, meter, signal, settings } = shared;
  const { log, subagent } = own;

  const { toolsOff, parallelReads } = settings();
  const tools = [
    ...builtInTools({ ...shared, endpoint: model.info, startSubagent: subagentsOf(shared, own) }),
    ...shared.mcpTools,
  ].filter((tool) => !toolsOff.includes(tool.name) && (!subagent || suitsSubagent(tool, subagent)));

  const callModel = modelCaller({ log, model, meter, signal, onStream: own.onStream });
  const role = subagent ? 'subagent' : 'agent';
  const pieces = standardPieces({ ...shared, role, log, callModel, tools });
  const user = shared.userFor(subagent?.task);
  const { catchUp, onOutput } = own;
  const { grant } = shared;
  return {
    log,
    model,
    callModel,
    tools,
    pieces,
    workspace,
    user,
    meter,
    signal,
    parallelReads,
    catchUp,
    grant,
    onOutput,
  };
}

function suitsSubagent({ name, effect }: Tool, { access, depth }: NonNullable<Own['subagent']>): boolean {
  if (name === 'delegate') return access === 'write' && depth < MAX_DEPTH;
  // Fanning out again would multiply the concurrency, and notes belong in the user's own session.
  if (name === 'fan_out' || name === 'note') return false;
  return access === 'write' || effect === 'read';
}

function subagentsOf(shared: Shared, parent: Own): StartSubagent {
  return async (task, access, { callId, onOutput }) => {
    const { session, log } = await shared.openSubagentLog({ session: parent.session, callId }, task);
    log.subscribe((entry) => {
      if (entry.type === 'result')
        onOutput(`${entry.tool} ${entry.details.command ?? entry.details.path ?? ''}\n`);
    });
    log.append({ type: 'config', settings: shared.settings() });
    log.append({ type: 'user', text: task });

    const subagent = { task, access, depth: (parent.subagent?.depth ?? 0) + 1 };
    const run = assembleRun(shared, {
      session,
      log,
      subagent,
      catchUp: async () => false,
      onOutput() {},
    });
    const { reason, message, summary = '' } = log.append(await runTask(run));
    await log.stored();

    const finished = reason === 'done';
    const answer = finished
      ? log.history.findLast(isStep)?.text
      : `The subagent did not finish. ${message} ${summary}`;
    return { session, finished, answer: answer?.trim() ?? '' };
  };
}
