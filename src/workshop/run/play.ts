import { createAgent } from '../../harness/agent';
import type { Agent } from '../../harness/agent-types';
import { looksSecret } from '../../harness/policy/secrets';
import type { UserMessage } from '../../harness/steering';
import type { Tool } from '../../harness/tool';
import { ModelError, type Model } from '../../model/model';
import { asFiles } from '../../sandbox/nodes';
import { codingTools } from '../../tools/coding-tools';
import { withMentionedFiles } from '../../tools/files/mentions';
import { abilitiesOf, textsIn } from './abilities';
import { pastSessions, recordedLog } from './recording';
import { customFor, piecesOf, toolsOf, without } from './rig';
import { newSession, reloadedSession, type Session, type Stage } from './session';
import type { UserTurn } from './shapes';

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
  const { scene, model } = stage;
  const rig = without({ ...stage.rig, tools: scene.tools ?? stage.rig.tools }, scene.without);
  return {
    ...stage,
    rig,
    model: capped(model),
    scene: { ...scene, settings: { ...scene.settings, toolsOff: [] } },
  };
}

function capped(model: Model): Model {
  let calls = 0;
  return {
    get info() {
      return model.info;
    },
    prepare: (request) => model.prepare(request),
    async send(body, options) {
      if (++calls <= MAX_CALLS) return model.send(body, options);
      const message = `The workshop cut this run off after ${MAX_CALLS} model calls.`;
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
  const signal = AbortSignal.any([stage.signal, session.alive]);
  const message = await messageOf(stage, session, turn);
  await agentFor(stage, session, turn).run(message, { signal });

  if (signal.aborted || turn.from === 'script') return;
  const history = session.log.history;
  await customFor(stage.rig, 'afterChat')?.call('afterChat', [history], abilitiesOf(session, 'digest'));
}

async function messageOf({ rig, model }: Stage, session: Session, turn: UserTurn): Promise<UserMessage> {
  const message = { text: turn.say, plan: turn.plan };
  const custom = customFor(rig, 'attach');
  if (custom) {
    const files = await textsIn(session.sandbox);
    return {
      ...message,
      attachments: await custom.call('attach', [turn.say, files], abilitiesOf(session, 'digest')),
    };
  }
  if (!rig.uses.includes('attach')) return message;
  return withMentionedFiles(message, session.log, async () => model.info.contextWindow);
}

/** The product's agent, with the rig's tools and pieces in place of its own. Its subagents are the product's. */
function agentFor(stage: Stage, session: Session, { crashAfter }: UserTurn): Agent {
  const { scene, rig, model, recording } = stage;
  const reach = { ...session };
  const product = codingTools({
    hostFor: () => (rig.uses.includes('policy') ? {} : { mayStart: undefined, denyRules: undefined }),
    pastSessions: async () => pastSessions(recording, session.session),
  });
  const fatal = (tool: Tool): Tool => ({
    ...tool,
    run: (input, context) => tool.run(input, context).finally(session.crash),
  });

  return createAgent({
    model,
    log: session.log,
    sandbox: session.workspace,
    settings: scene.settings,
    prices: {},
    tools: toolsOf(rig, product, reach).map((tool) => (tool.name === crashAfter ? fatal(tool) : tool)),
    pieces(standard, run) {
      if (run.subagent) return {};
      // What a custom piece or tool asks of the model counts against this run's budget.
      reach.callModel = run.callModel;
      return piecesOf(rig, standard, run, reach);
    },
    // The product's recovery would do the work of a custom `repair`.
    recover: !customFor(rig, 'repair'),
    user: {
      approve: async () => ({ answer: scene.approve ? 'once' : 'deny' }),
      reviewPlan: async ({ steps }) => ({ steps }),
    },
    subagents: {
      tools: product.filter(({ name }) => name === 'delegate' || rig.tools.includes(name)),
      openLog() {
        const label = `Subagent ${recording.sessions.filter(({ subagent }) => subagent).length + 1}`;
        return recordedLog(recording, { label, subagent: true }, stage.onChange);
      },
    },
  });
}
