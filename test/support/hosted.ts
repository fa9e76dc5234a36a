import { onTestFinished } from 'vitest';
import { allOf, historyOf } from '../../src/harness/log/tree';
import { scriptedModel } from '../../src/model/scripted';
import { createSession } from '../../src/projects/new-session';
import { memoryTables } from '../../src/store/memory';
import { tableStore } from '../../src/store/table-store';
import { hostSession } from '../../src/worker/host-session';
import { diskSandbox } from './disk-sandbox';
import { file } from './files';

export const call = (name, input = {}) => ({ calls: [{ name, arguments: input }] });
export const calls = (...list) => ({ calls: list.flatMap((reply) => reply.calls) });

/** A script that gives these replies in turn, and then says that it is done. */
export function replies(...list) {
  return (conversation) => {
    const reply = list.shift() ?? { text: 'Done.' };
    return typeof reply === 'function' ? reply(conversation) : reply;
  };
}

/** A page with no local folder. */
export const pageWith = (prices) => ({
  preferences: async () => ({
    servers: { registry: 'http://127.0.0.1', indexUrl: 'http://127.0.0.1', pyodideUrl: '' },
    prices,
  }),
  outsideEdits: async () => [],
});

/** The product's whole worker side, on a scripted model, an in-memory store and a stand-in sandbox. */
export async function hosted({ files = {}, settings = {}, store = tableStore(memoryTables()), ...options }) {
  const { id } = await createSession(store, {
    project: 'test',
    origin: 'folder',
    files: Object.entries(files).map(([path, content]) =>
      content.kind ? { path, node: content } : file(path, content),
    ),
    settings: { mode: 'auto', runtime: 'embedded', verify: false, ...settings },
  });
  return reopen({ id, store, ...options });
}

/** Opens a stored session, as a reload does. `answer` plays the user; without it, questions stay open. */
export async function reopen({
  id,
  store,
  script,
  answer,
  contextWindow,
  info,
  countTokens,
  connected,
  prices = {},
  requests = [],
  sandbox = diskSandbox(),
}) {
  onTestFinished(() => sandbox.dispose());
  const scripted = connected ?? scriptedModel(script, { contextWindow });
  const model = {
    ...scripted,
    info: { ...scripted.info, ...info },
    async send(body, options) {
      requests.push(body);
      const reply = await scripted.send(body, options);
      return countTokens ? { ...reply, usage: { ...reply.usage, input: countTokens(body) } } : reply;
    },
  };

  const session = {
    id,
    store,
    sandbox,
    model,
    requests,
    questions: [],
    live: {},
    entries: await store.readEntries(id),
  };
  const waiting = new Set();
  const intents = await hostSession({
    id,
    store,
    token: await store.claim(id),
    page: pageWith(prices),
    modelFor: async () => model,
    bootSandbox: async () => sandbox,
    post({ entries, live }) {
      session.entries.push(...entries);
      Object.assign(session.live, live);
      if (live.question) session.questions.push(live.question);
      if (live.question && answer) {
        void Promise.resolve(answer(live.question, session)).then((given) =>
          intents.answer(live.question.id, given),
        );
      }
      for (const check of waiting) check();
    },
  });

  const all = (type) => allOf(historyOf(session.entries), type);
  return Object.assign(session, intents, {
    all,
    last: (type) => all(type).at(-1),
    results: () => all('result').map(({ text }) => text),
    /** Sends a message, and gives the entry that ended its run. */
    async run(text = 'Do the task.', extra = {}) {
      await intents.send({ text, ...extra });
      await intents.idle();
      return all('stop').at(-1);
    },
    until: (holds) =>
      new Promise((resolve) => {
        const check = () => holds(session) && resolve(waiting.delete(check));
        waiting.add(check);
        check();
      }),
  });
}

/** What a strict provider would refuse in a request, if anything. */
export function faultIn({ messages }) {
  let open = [];
  for (const message of messages) {
    if (message.role === 'tool' && open.shift() !== message.tool_call_id) return 'a result without its call';
    if (message.role === 'tool') continue;
    if (open.length > 0) return 'a call without its result';
    open = (message.tool_calls ?? []).map(({ id }) => id);
    if (!message.content && open.length === 0) return 'an empty message';
  }
  if (open.length > 0) return 'a call without its result';
  if (messages.find(({ role }) => role !== 'system')?.role !== 'user') return 'no user message first';
  if (messages.at(-1).role === 'assistant') return "it ends with the model's own words";
  return /\\ud[89ab][0-9a-f]{2}|\\ud[c-f][0-9a-f]{2}/i.test(JSON.stringify(messages))
    ? 'half a character'
    : undefined;
}
