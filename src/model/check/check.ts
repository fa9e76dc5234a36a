import { connectModel } from '../connect';
import { APIS } from '../../../common/model-apis';
import { apiOf, type Endpoint } from '../endpoint';
import { modelFix, toolsFix, windowFix } from '../client/fixes';
import { ModelError, type Model, type ModelRequest, type Reply, type SendOptions } from '../model';
import { PRESETS } from '../presets';
import { PATIENCE } from '../client/retry';
import { cleanKey } from '../server/headers';
import { survey } from '../server/survey';
import { untilAborted } from '../waiting';
import { discover } from './discover';
import { faultOf, type Finding } from './finding';

export interface CheckOptions {
  signal: AbortSignal;
  onFinding?(finding: Finding): void;
  /** What the check is waiting for. */
  onProgress?(text: string): void;
}

export interface CheckResult {
  /** With what the check has learnt: the kind of server, its models, the window and the tool protocol. */
  endpoint: Endpoint;
  findings: Finding[];
}

const WORKABLE_WINDOW = 4096;
const COMFORTABLE_WINDOW = 8192;

/** Someone is watching, so a failure is shown at once. */
const IMPATIENCE = { ...PATIENCE, waits: { ...PATIENCE.waits, briefly: [], patiently: [] } };

const PROBE: ModelRequest = {
  messages: [{ role: 'user', text: 'Use the read_file tool to read notes.txt.' }],
  tools: [
    {
      name: 'read_file',
      description: 'Read a file.',
      parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    },
  ],
  maxOutputTokens: 400,
  standalone: true,
};

/** Tries an endpoint from the first connection to a real tool call, and stops at the first failure. */
export async function checkConnection(
  draft: Endpoint,
  pastedKey: string | undefined,
  { signal, onFinding, onProgress }: CheckOptions,
): Promise<CheckResult> {
  const key = cleanKey(pastedKey);
  const result: CheckResult = { endpoint: draft, findings: [] };
  const note = (finding: Finding): CheckResult => {
    signal.throwIfAborted();
    result.findings.push(finding);
    onFinding?.(finding);
    return result;
  };
  const learn = (facts: Partial<Endpoint>): Endpoint => (result.endpoint = { ...result.endpoint, ...facts });
  const look = (): ReturnType<typeof survey> =>
    survey({ endpoint: result.endpoint, key, signal: AbortSignal.timeout(3000) });
  const isServer = draft.preset !== 'tab';

  if (isServer) {
    const { host } = new URL(draft.baseUrl);
    onProgress?.(`Contacting ${host}`);
    const { endpoint, fault } = await untilAborted(discover(draft, key), signal);
    // A list that fails in some other way says nothing of the chat.
    if (fault && fault.problem !== 'server' && fault.problem !== 'rate-limit') return note(fault);
    learn({ models: endpoint.models, preset: (await look()).server ?? draft.preset });
    note({ status: 'ok', message: `${host} accepts requests from this page.` });
    if (!draft.model) return note(noModel(result.endpoint));
  }

  try {
    onProgress?.(`Asking ${draft.model} for a tool call. It may have to load first.`);
    const onEvent: SendOptions['onEvent'] = (event) => {
      if (event.type === 'progress') onProgress?.(event.text);
      if (event.type === 'retry') onProgress?.(event.reason);
    };
    const others = draft.textOnly.filter((name) => name !== draft.model);
    const trial = await tryTools(learn({ textOnly: others }), key, { signal, onEvent });
    if (trial.protocol !== draft.toolProtocol) learn({ textOnly: [...others, draft.model] });
    const api = trial.model.info.api ?? 'chat';
    if (api !== apiOf(result.endpoint)) learn({ api });
    const how = api === 'chat' ? '' : ` over the ${APIS[api].label} API`;
    note({ status: 'ok', message: `${draft.model} answers${how}.` });
    for (const finding of trial.changes) note(finding);
    note(toolFinding(result.endpoint, trial.reply));
  } catch (error) {
    signal.throwIfAborted();
    return note(await faultOf(error, result.endpoint, key));
  } finally {
    // Sessions run the model in their worker, so the page's copy would only hold memory.
    if (!isServer) void import('../tab/transport').then((tab) => tab.unloadTabModel());
  }
  const reportedWindow = isServer ? (await look()).window : (draft.contextWindow ?? PRESETS.tab.window);
  return note(windowFinding(learn({ reportedWindow })));
}

function noModel(endpoint: Endpoint): Finding {
  const fix = modelFix({ ...endpoint, model: 'qwen3' });
  return { status: 'failure', problem: 'unknown-model', message: 'No model is chosen.', fix };
}

interface Trial {
  model: Model;
  /** What the server's refusals made the client change. */
  changes: Finding[];
  reply: Reply;
  protocol: Endpoint['toolProtocol'];
}

async function tryTools(endpoint: Endpoint, key: string | undefined, options: SendOptions): Promise<Trial> {
  const first = await probe(await connectModel(endpoint, key, IMPATIENCE), options);
  if (first.protocol === 'text' || first.reply.calls.length > 0 || first.reply.finish !== 'stop')
    return first;
  // Some servers accept tools and never show them to the model.
  const second = await probe(
    await connectModel({ ...endpoint, toolProtocol: 'text' }, key, IMPATIENCE),
    options,
  );
  return second.reply.calls.length > 0 ? second : first;
}

async function probe(model: Model, options: SendOptions, changes: Finding[] = []): Promise<Trial> {
  const body = model.prepare(PROBE);
  try {
    return {
      model,
      changes,
      reply: await model.send(body, options),
      protocol: body.tools ? 'native' : 'text',
    };
  } catch (error) {
    if (!(error instanceof ModelError && error.adapted)) throw error;
    const { kind, message, details } = error;
    // The finding about tools says more of the text protocol.
    if (!details.notice || kind === 'no-tools') return probe(model, options, changes);
    return probe(model, options, [
      ...changes,
      { status: 'warning', problem: kind, message, fix: details.notice },
    ]);
  }
}

function toolFinding(endpoint: Endpoint, { calls, finish, reasoning }: Reply): Finding {
  const warn = (message: string, fix: string): Finding => ({
    status: 'warning',
    problem: 'no-tools',
    message,
    fix,
  });
  if (endpoint.textOnly.includes(endpoint.model)) {
    const outcome = calls.length > 0 ? 'and it made a call that way' : 'but it made no call that way either';
    return warn(`It has no native tool calls, so it gets the text protocol, ${outcome}.`, toolsFix(endpoint));
  }
  if (calls[0]?.recovered)
    return { status: 'ok', message: 'It writes tool calls as text, and they are recovered.' };
  if (calls.length > 0) return { status: 'ok', message: 'It calls tools.' };
  if (finish !== 'stop' && reasoning) {
    return warn(
      'It was still reasoning when the test ended, so its tool calls are untested.',
      'For quicker steps, lower Reasoning effort.',
    );
  }
  return warn(
    'It made no tool call when asked, so it may only chat.',
    'Choose a model that was trained for tool use.',
  );
}

function windowFinding(endpoint: Endpoint): Finding {
  const known = Math.min(endpoint.contextWindow ?? Infinity, endpoint.reportedWindow ?? Infinity);
  const window = known === Infinity ? PRESETS[endpoint.preset].window : known;
  const size = `${window.toLocaleString('en')} tokens`;
  if (known === Infinity) {
    return { status: 'ok', message: `The server does not tell its context window, so ${size} are assumed.` };
  }
  if (window >= COMFORTABLE_WINDOW) return { status: 'ok', message: `Its context window holds ${size}.` };
  const effect =
    window < WORKABLE_WINDOW ? 'too small for real work' : 'enough for small tasks, with frequent compaction';
  const fix = windowFix(
    window === endpoint.contextWindow ? { ...endpoint, preset: 'tab' } : endpoint,
    window,
  );
  return {
    status: 'warning',
    problem: 'small-window',
    message: `Its context window holds ${size}: ${effect}.`,
    fix,
  };
}
