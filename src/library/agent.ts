import { modelCaller } from '../harness/call-model';
import { grantRules } from '../harness/grant';
import type { EntryOf } from '../harness/log/entry';
import { Log } from '../harness/log/log';
import { isStep, settingsOf } from '../harness/log/tree';
import { Meter } from '../harness/meter';
import type { Pieces } from '../harness/pieces';
import { createPolicy } from '../harness/policy';
import { readProject } from '../harness/project';
import type { User } from '../harness/question';
import type { Run } from '../harness/run';
import { runTask, withTimeLimit } from '../harness/run-task';
import { Settings } from '../harness/settings';
import { standardPieces } from '../harness/standard-pieces';
import type { Tool } from '../harness/tool';
import { costOf, DEFAULT_PRICES } from '../harness/trace/cost';
import { Workspace } from '../harness/workspace';
import type { Model } from '../model/model';
import type { Sandbox } from '../sandbox/sandbox';
import { NO_SANDBOX } from './no-sandbox';

export interface AgentOptions {
  model: Model;
  tools?: Tool[];
  /** Each replaces the product's own piece of that name. */
  pieces?: Partial<Pieces>;
  settings?: Partial<Settings>;
  /** Answers what the policy asks. With nobody there, that is denied. */
  user?: User;
  sandbox?: Sandbox;
  /** To go on from earlier entries, or to subscribe before the first. */
  log?: Log;
}

export interface Outcome {
  /** Absent unless the model finished. */
  answer?: string;
  stop: EntryOf<'stop'>;
}

export interface Agent {
  log: Log;
  /** One task at a time. A later one sees the earlier ones. */
  run(task: string, options?: { signal?: AbortSignal }): Promise<Outcome>;
}

const NOBODY: User = {
  approve: async () => ({ answer: 'deny', words: 'Nobody is here to ask.' }),
  reviewPlan: async () => ({ steps: [] }),
};

/** The product's loop and pieces, for a program of your own. */
export function createAgent(options: AgentOptions): Agent {
  const { log = new Log() } = options;
  log.append({
    type: 'config',
    settings: Settings.parse({ ...settingsOf(log.history), ...options.settings }),
  });
  let running = false;

  return {
    log,
    async run(task, { signal = new AbortController().signal } = {}) {
      if (running) throw new Error('This agent is already running. Await that run, or create another agent.');
      running = true;
      try {
        log.append({ type: 'user', text: task });
        const timeUp = new AbortController();
        const run = await runWith(options, log, AbortSignal.any([signal, timeUp.signal]));
        const stop = log.append(await withTimeLimit(run, (halt) => timeUp.abort(halt), runTask));
        await log.stored();
        return { stop, answer: stop.reason === 'done' ? log.history.findLast(isStep)?.text : undefined };
      } finally {
        running = false;
      }
    },
  };
}

async function runWith(options: AgentOptions, log: Log, signal: AbortSignal): Promise<Run> {
  const { model, sandbox = NO_SANDBOX, user = NOBODY } = options;
  const { files, info } = sandbox;
  const settings = (): Settings => settingsOf(log.history);
  const tools = (options.tools ?? []).filter(({ name }) => !settings().toolsOff.includes(name));

  const workspace = new Workspace(sandbox, log);
  const paths = (await files.list('')).flatMap(({ path, kind }) => (kind === 'folder' ? [] : [path]));
  const project = await readProject(files, paths, info.runtime);
  const { policy } = await createPolicy({ settings, network: info.network, files, log });
  const meter = new Meter((called, usage) => costOf(called, usage, DEFAULT_PRICES));
  const callModel = modelCaller({ log, model, meter, signal });
  const parts = { log, model, callModel, tools, workspace };

  return {
    ...parts,
    pieces: {
      ...standardPieces({ ...parts, role: 'agent', policy, settings, project: async () => project }),
      ...options.pieces,
    },
    user,
    meter,
    signal,
    parallelReads: settings().parallelReads,
    catchUp: async () => false,
    grant: (rules) => grantRules(log, rules),
    onOutput() {},
  };
}
