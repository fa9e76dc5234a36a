// A program written against the first release. It uses every export, and has to keep compiling and running.
import { bodyOf, createAgent, defineTool, Entry, Log, ModelError, openAiModel } from 'tabwright';
import { runLoop, scriptedModel, Settings, z } from 'tabwright';
import type { Action, Agent, AgentOptions, Decision, History, Message, Model, Outcome } from 'tabwright';
import type { Pieces, Policy, Run, Sandbox, Script, Section, Tool, ToolContext } from 'tabwright';
import type { ToolOutput, User } from 'tabwright';

const texts = new Map<string, string>();
let touched: string[] = [];
const nodeAt = (path: string) =>
  texts.has(path)
    ? { kind: 'file' as const, bytes: new TextEncoder().encode(texts.get(path)), executable: false }
    : undefined;
const refuse = () => Promise.reject(new Error('Not here.'));

const sandbox: Sandbox = {
  info: { runtime: 'embedded', network: 'closed', abilities: 'It holds notes.' },
  files: {
    realPath: async (path) => path,
    read: async (path) => nodeAt(path),
    list: async () => [],
    takeChanges: async () => touched.splice(0).map((path) => ({ path, node: nodeAt(path) ?? null })),
    watch: async () => {},
    apply: refuse,
    reset: refuse,
  },
  ports: { watch: async () => {}, request: refuse },
  spawn: refuse,
  openTerminal: refuse,
  dispose: async () => {},
};

const save: Tool = defineTool({
  name: 'save',
  description: 'Save a note.',
  input: z.object({ text: z.string() }),
  effect: 'edit',
  async run({ text }, context: ToolContext): Promise<ToolOutput> {
    context.signal.throwIfAborted();
    context.onOutput('Saving');
    texts.set('note.txt', text);
    touched = ['note.txt'];
    return { text: 'Saved.' };
  },
});

const script: Script = ({ step }) =>
  step === 0 ? { calls: [{ name: 'save', arguments: { text: 'hello' } }] } : { text: 'Done.' };
const model: Model = scriptedModel(script);
const policy: Policy = (action: Action): Decision => ({ verdict: 'ask', reason: action.tool });
const sections: Section[] = [{ name: 'own', text: 'Be brief.' }];
const user: User = { approve: async () => ({ answer: 'once' }), reviewPlan: async ({ steps }) => ({ steps }) };

const log = new Log();
const stored: Entry[] = [];
log.subscribe((entry) => void stored.push(Entry.parse(JSON.parse(JSON.stringify(entry)))));
const options: AgentOptions = {
  model,
  sandbox,
  user,
  log,
  tools: [save],
  pieces: { policy, prompt: () => sections, verify: () => undefined },
  settings: Settings.parse({ maxSteps: 5 }),
};
const agent: Agent = createAgent(options);
const outcome: Outcome = await agent.run('Save hello.', { signal: new AbortController().signal });
console.log(outcome.answer, outcome.stop.reason, texts.get('note.txt'));
console.log(stored.map(({ type }) => type).join(' '));

const history: History = agent.log.history;
for (const entry of history) {
  if (entry.type === 'request') console.log((await bodyOf(entry, log.entries, log.readBlob)).messages.length);
}

const failing = scriptedModel(() => Promise.reject(new ModelError('auth', 'No key.', 'Add one.')));
const { stop } = await createAgent({ model: failing, log: new Log(stored) }).run('Again.');
console.log(stop.reason, stop.message, stop.fix);

// The bare loop, on a run that is made by hand.
const messages: Message[] = [{ role: 'user', text: 'Hello.' }];
const pieces: Pieces = {
  prompt: () => [],
  context: () => messages,
  compact: () => undefined,
  policy,
  clamp: ({ text }) => text,
  stop: () => undefined,
  verify: () => undefined,
};
const own = new Log();
let replies = 0;
const run: Run = {
  log: own,
  model,
  tools: [{ ...save, effect: 'read' }],
  pieces,
  user,
  signal: new AbortController().signal,
  parallelReads: true,
  workspace: { sandbox } as Run['workspace'],
  meter: {
    spent: { steps: 0, tokens: 0, cost: 0 },
    countStep() {},
    whileWaiting: (ask: () => Promise<unknown>) => ask(),
  } as Run['meter'],
  callModel: async (purpose) =>
    own.append({
      type: 'assistant',
      request: '',
      purpose,
      text: 'Hi.',
      calls: replies++ === 0 ? [{ id: 'a', name: 'save', arguments: '{"text":"bye"}' }] : [],
      finish: 'stop',
      usage: { input: 1, output: 1 },
      durationMs: 0,
    }),
  catchUp: async () => false,
  grant() {},
  onOutput() {},
};
console.log((await runLoop(run)).reason, texts.get('note.txt'));

const remote = await openAiModel({ url: 'http://127.0.0.1:1/v1', model: 'm', key: 'k', contextWindow: 4096 });
console.log(remote.info.name, remote.info.contextWindow);
