import { modelCaller } from '../../harness/call-model';
import { Meter } from '../../harness/meter';
import { Workspace } from '../../harness/workspace';
import type { Model } from '../../model/model';
import type { Sandbox } from '../../sandbox/sandbox';
import { abilitiesOf, type Reach } from './abilities';
import { recordedLog, type Recording } from './recording';
import { customFor, type Rig } from './rig';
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
  onChange(): void;
}

/** One session of a scene. */
export interface Session extends Reach {
  workspace: Workspace;
  /** Aborted when the tab has died. */
  alive: AbortSignal;
  /** The tab dies: no entry after this is heard of, recorded or stored. */
  crash(): void;
}

/** Starts a session as the product does: with its settings, and the files as they are. */
export async function newSession(stage: Stage): Promise<Session> {
  const { scene, sandbox, recording } = stage;
  const count = recording.sessions.filter(({ subagent }) => !subagent).length;
  recording.saved = [];

  const session = connect(stage, { label: `Session ${count + 1}` });
  session.log.append({ type: 'config', settings: scene.settings });
  const workspace = await Workspace.open(sandbox, session.log);
  if (workspace.files.size === 0) session.log.append({ type: 'checkpoint', by: 'import', changes: [] });
  return { ...session, workspace };
}

/** Goes on with nothing but what is in the store. */
export async function reloadedSession(stage: Stage): Promise<Session> {
  const entries = stage.recording.saved.map(({ entry }) => entry);
  const session = connect(stage, { label: 'After the reload', entries });
  // Without a custom piece for this, the agent recovers by itself.
  const results = await customFor(stage.rig, 'repair')?.call('repair', [session.log.history]);
  for (const result of results ?? []) session.log.append({ ...result, details: {}, durationMs: 0 });
  return { ...session, workspace: new Workspace(stage.sandbox, session.log) };
}

function connect(stage: Stage, start: Parameters<typeof recordedLog>[1]): Omit<Session, 'workspace'> {
  const { rig, recording, sandbox, model, signal, onChange } = stage;
  for (const custom of rig.custom) custom.forget();
  const { id, log, stop } = recordedLog(recording, start, onChange);
  const callModel = modelCaller({ log, model, signal, meter: new Meter(() => undefined) });
  const reach = { session: id, log, sandbox, recording, callModel };

  const subscriber = customFor(rig, 'onEntry');
  let heard: Promise<unknown> = Promise.resolve();
  const unsubscribe = log.subscribe(async (entry) => {
    if (!subscriber) return void recording.saved.push({ id: entry.id, entry });
    await (heard = heard.then(() => subscriber.call('onEntry', [entry], abilitiesOf(reach, 'digest'))));
  });

  const life = new AbortController();
  function crash(): void {
    stop();
    unsubscribe();
    life.abort();
  }
  return { ...reach, alive: life.signal, crash };
}
