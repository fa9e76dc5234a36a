import { Meter } from '../../harness/meter';
import { createPolicy } from '../../harness/policy';
import { readProject } from '../../harness/project';
import { costOf, type Prices } from '../../harness/trace/cost';
import type { Workspace } from '../../harness/workspace';
import type { Model } from '../../model/model';
import type { Sandbox } from '../../sandbox/sandbox';
import { Jobs } from '../../tools/commands/jobs';
import type { Shared } from '../../worker/assemble';
import type { Reach } from './abilities';
import { pastSessions, recordedLog, type Recording } from './recording';
import type { Rig } from './rig';
import type { Scene } from './shapes';

/** All that one scene is played with. The sandbox is emptied first. */
export interface Stage {
  scene: Scene;
  rig: Rig;
  model: Model;
  sandbox: Sandbox;
  signal: AbortSignal;
  /** Filled as the scene goes on. */
  recording: Recording;
  onChange?(): void;
  prices?: Prices;
  /** Ends a run that its harness does not. */
  mostCalls?: number;
}

/** What the worker gathers for a run from a stored session, gathered from a scene. */
export async function sharedFor(stage: Stage, session: Reach & { workspace: Workspace }): Promise<Shared> {
  const { scene, rig, model, sandbox, signal, recording, prices = {}, onChange = () => {} } = stage;
  const { log, workspace } = session;
  const settings = (): Scene['settings'] => scene.settings;
  const paths = [...workspace.files].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : [path]));
  const [project, { policy, mayStart }] = await Promise.all([
    readProject(sandbox.files, paths, sandbox.info.runtime),
    createPolicy({ settings, network: sandbox.info.network, files: sandbox.files, log }),
  ]);

  return {
    model,
    workspace,
    policy,
    signal,
    settings,
    project: async () => project,
    meter: new Meter((called, usage) => costOf(called, usage, prices)),
    mcpTools: [],
    shell: {
      jobs: new Jobs(),
      hostFor: () => (rig.uses.includes('policy') ? { mayStart } : {}),
      isListening: () => false,
    },
    pastSessions: async () => pastSessions(recording, session.session),
    userFor: () => ({
      approve: async () => ({ answer: scene.approve ? 'once' : 'deny' }),
      reviewPlan: async ({ steps }) => ({ steps }),
    }),
    grant() {},
    async openSubagentLog() {
      const label = `Subagent ${recording.sessions.filter(({ subagent }) => subagent).length + 1}`;
      const { id, log } = recordedLog(recording, { label, subagent: true }, onChange);
      return { session: id, log };
    },
  };
}
