import { modelCaller } from '../../harness/call-model';
import { recordOf } from '../../harness/log/files';
import type { Log } from '../../harness/log/log';
import { Meter } from '../../harness/meter';
import { closeOpenRun } from '../../harness/recover';
import { Workspace } from '../../harness/workspace';
import { abilitiesOf, type Reach } from './abilities';
import { recordedLog } from './recording';
import { customFor } from './rig';
import type { Stage } from './stage';
import { nodesIn } from './workspace-files';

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
  const files = (await nodesIn(sandbox)).map(({ path, node }) => ({ path, ...recordOf(node) }));
  recording.saved = [];

  const session = connect(stage, { label: `Session ${count + 1}` });
  session.log.append({ type: 'config', settings: scene.settings });
  session.log.append(
    { type: 'checkpoint', by: 'import', changes: files.map(({ path, record }) => ({ path, record })) },
    files.flatMap(({ blob }) => blob ?? []),
  );
  return { ...session, workspace: new Workspace(sandbox, session.log) };
}

/** Goes on with nothing but what is in the store. */
export async function reloadedSession(stage: Stage): Promise<Session> {
  const entries = stage.recording.saved.map(({ entry }) => entry);
  const session = connect(stage, { label: 'After the reload', entries });
  await repair(stage, session.log);
  return { ...session, workspace: new Workspace(stage.sandbox, session.log) };
}

async function repair({ rig }: Stage, log: Log): Promise<void> {
  const custom = customFor(rig, 'repair');
  if (!custom) return closeOpenRun(log);
  const results = await custom.call('repair', [log.history]);
  for (const result of results) log.append({ ...result, details: {}, durationMs: 0 });
}

function connect(stage: Stage, start: Parameters<typeof recordedLog>[1]): Omit<Session, 'workspace'> {
  const { rig, recording, sandbox, model, signal, onChange = () => {} } = stage;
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
