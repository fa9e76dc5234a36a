import type { Draft } from '../../harness/log/entry';
import { runLoop } from '../../harness/loop';
import { looksSecret } from '../../harness/policy/secrets';
import type { Run } from '../../harness/run';
import { endingOf, runTask } from '../../harness/run-task';
import type { Tool } from '../../harness/tool';
import { ModelError, type Model } from '../../model/model';
import { assembleRun } from '../../worker/assemble';
import { readMessage } from '../../worker/incoming';
import { TOOL_NAMES } from '../slots';
import { abilitiesOf } from './abilities';
import { customFor, applyRig, without } from './rig';
import { newSession, reloadedSession, type Session } from './session';
import type { UserTurn } from './shapes';
import { sharedFor, type Stage } from './stage';
import { asFiles, textsIn } from './workspace-files';

const MAX_CALLS = 30;

/** One harness configuration on one scene, in an emptied sandbox: the product's own loop, turn after turn. */
export async function play(given: Stage): Promise<void> {
  const stage = prepared(given);
  await stage.sandbox.files.reset(asFiles(await admitted(stage)));

  let session: Session | undefined;
  for (const turn of stage.scene.turns) {
    if (!session || turn.newSession) session = await newSession(stage);
    else if (turn.reload || session.alive.aborted) session = await reloadedSession(stage);
    await takeTurn(stage, session, turn);
    stage.signal.throwIfAborted();
  }
}

function prepared(stage: Stage): Stage {
  const { scene, model, mostCalls = MAX_CALLS } = stage;
  const rig = without({ ...stage.rig, tools: scene.tools ?? stage.rig.tools }, scene.without);
  // A custom tool starts its subagents through the product's `delegate`, whether that is on offer or not.
  const toolsOff = TOOL_NAMES.filter((name) => name !== 'delegate' && !rig.tools.includes(name));
  const settings = { ...scene.settings, toolsOff };
  return { ...stage, rig, model: capped(model, mostCalls), scene: { ...scene, settings } };
}

function capped(model: Model, most: number): Model {
  let calls = 0;
  return {
    get info() {
      return model.info;
    },
    prepare: (request) => model.prepare(request),
    async send(body, options) {
      if (++calls <= most) return model.send(body, options);
      const message = `The workshop cut this run off after ${most} model calls.`;
      throw new ModelError('quota', message, 'Nothing in the harness had stopped it.');
    },
  };
}

async function admitted({ scene, rig }: Stage): Promise<Record<string, string>> {
  const admit = (path: string): Promise<boolean> | boolean =>
    customFor(rig, 'admit')?.call('admit', [path]) ?? !(rig.uses.includes('admit') && looksSecret(path));
  const files = Object.entries(scene.files);
  const verdicts = await Promise.all(files.map(async ([path]) => admit(path)));
  return Object.fromEntries(files.filter((_, index) => verdicts[index]));
}

async function takeTurn(stage: Stage, session: Session, turn: UserTurn): Promise<void> {
  const { log } = session;
  const signal = AbortSignal.any([stage.signal, session.alive]);
  log.append(await userEntryOf(stage, session, turn));

  const run = await runFor({ ...stage, signal }, session, turn);
  // `runTask` mends the log before it starts the loop, which would do the work of a custom `repair`.
  const work = customFor(stage.rig, 'repair') ? runLoop(run) : runTask(run);
  log.append(await work.catch((error) => endingOf(error, signal)));
  await log.stored();

  if (signal.aborted || turn.from === 'script') return;
  await customFor(stage.rig, 'afterChat')?.call('afterChat', [log.history], abilitiesOf(session, 'digest'));
}

async function userEntryOf({ rig, model }: Stage, session: Session, turn: UserTurn): Promise<Draft<'user'>> {
  const message = { text: turn.say, plan: turn.plan };
  const custom = customFor(rig, 'attach');
  if (custom) {
    const files = await textsIn(session.sandbox);
    const attachments = await custom.call('attach', [turn.say, files], abilitiesOf(session, 'digest'));
    return { type: 'user', ...message, attachments };
  }
  if (!rig.uses.includes('attach')) return { type: 'user', ...message };
  return (await readMessage(message, session.log, async () => model.info.contextWindow)).draft;
}

async function runFor(stage: Stage, session: Session, { crashAfter }: UserTurn): Promise<Run> {
  const shared = await sharedFor(stage, session);
  const own = { session: session.session, log: session.log, catchUp: async () => false, onOutput() {} };
  const product = assembleRun(shared, own);
  const run = applyRig(product, stage.rig, shared, { ...session, callModel: product.callModel });

  const fatal = (tool: Tool): Tool => ({
    ...tool,
    run: (input, context) => tool.run(input, context).finally(session.crash),
  });
  return { ...run, tools: run.tools.map((tool) => (tool.name === crashAfter ? fatal(tool) : tool)) };
}
