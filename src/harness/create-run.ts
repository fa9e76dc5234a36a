import { NO_SANDBOX } from '../sandbox/no-sandbox';
import type { AgentEvent, AgentOptions, PerRun } from './agent-types';
import { modelCaller } from './call-model';
import { editsNotice } from './context/notices';
import type { Draft } from './log/entry';
import type { Log } from './log/log';
import { settingsOf } from './log/tree';
import { Meter } from './meter';
import type { Awaitable } from './pieces';
import { createPolicy } from './policy';
import type { User } from './question';
import type { Run } from './run';
import type { Settings } from './settings';
import { standardPieces } from './standard-pieces';
import { deliverWaiting } from './steering';
import { runSubagent, suitsSubagent } from './subagents';
import { costOf, DEFAULT_PRICES } from './trace/cost';
import { Workspace } from './workspace';

const NOBODY: User = {
  approve: async () => ({ answer: 'deny', words: 'Nobody is here to ask.' }),
  reviewPlan: async () => ({ steps: [] }),
};

/** Turns an agent's options into what the loop works with. It is asked anew for each run. */
export function runFactory(
  options: AgentOptions,
  agent: {
    log: Log;
    emit(event: AgentEvent): void;
    runTask(run: Run): Promise<Draft<'stop'>>;
  },
): (signal: AbortSignal) => Promise<Run> {
  const { user = NOBODY, subagents = {} } = options;
  const settings = (): Settings => settingsOf(agent.log.history);
  let opened: Workspace | undefined;

  return async (signal) => {
    const resolve = <Value extends object>(value: PerRun<Value>): Awaitable<Value> =>
      typeof value === 'function' ? value(signal) : value;
    const [model, allTools, sandbox, prices] = await Promise.all([
      resolve(options.model),
      resolve(options.tools ?? []),
      resolve(options.sandbox ?? NO_SANDBOX),
      resolve(options.prices ?? DEFAULT_PRICES),
    ]);
    if (sandbox instanceof Workspace) opened = sandbox;
    else if (sandbox === NO_SANDBOX) opened = new Workspace(sandbox, agent.log);
    else if (opened?.sandbox !== sandbox) opened = await Workspace.open(sandbox, agent.log);
    const workspace = opened;
    await workspace.checkpoint();

    // The agent and all its subagents share one policy, one budget and one Stop.
    const { files, info } = workspace.sandbox;
    const { policy, mayStart, denyRules } = await createPolicy({
      settings,
      network: info.network,
      files,
      log: agent.log,
    });
    const meter = new Meter((called, usage) => costOf(called, usage, prices));

    function createRun(log: Log, subagent?: Run['subagent']): Run {
      const { toolsOff, parallelReads } = settings();
      const emit = subagent ? () => {} : agent.emit;
      const offered = subagent
        ? (subagents.tools ?? allTools).filter((tool) => suitsSubagent(tool, subagent))
        : allTools;

      const run: Omit<Run, 'pieces'> = {
        log,
        model,
        workspace,
        meter,
        signal,
        user,
        subagent,
        mayStart,
        denyRules,
        parallelReads,
        tools: offered.filter(({ name }) => !toolsOff.includes(name)),
        callModel: modelCaller({ log, model, meter, signal }, ({ id, purpose }, event) =>
          emit({ ...event, request: id, purpose }),
        ),
        onOutput: (callId, text) => emit({ type: 'output', callId, text }),
        async catchUp() {
          if (subagent) return false;
          await workspace.catchUp();
          const notice = editsNotice(log.history);
          if (notice) log.append(notice);
          return deliverWaiting(log, { steering: true });
        },
        // "Allow for this session" adds ordinary rules, which the user can see and remove.
        grant(rules) {
          agent.log.append({
            type: 'config',
            settings: { ...settings(), rules: [...settings().rules, ...rules] },
          });
        },
        startSubagent: (request) =>
          runSubagent(request, {
            parent: subagent,
            settings: settings(),
            openLog: subagents.openLog,
            work: (childLog, child) => agent.runTask(createRun(childLog, child)),
          }),
      };

      const standard = standardPieces(run, policy, settings);
      const custom = typeof options.pieces === 'function' ? options.pieces(standard, run) : options.pieces;
      // A subagent's changes are its parent's to answer for.
      return { ...run, pieces: { ...standard, ...custom, ...(subagent && { verify: () => undefined }) } };
    }
    return createRun(agent.log);
  };
}
