export const T0 = Date.now() - 60_000;
const MODEL = { name: 'gpt-4o', provider: 'openai', local: false, contextWindow: 128_000 };

/** Entries from `[milliseconds since T0, fields]` pairs. */
export function historyAt(prefix, ...timed) {
  let request;
  return timed.map(([at, fields], index) => {
    const id = `${prefix}${index}`;
    if (fields.type === 'request') request = id;
    return {
      id,
      parent: index ? `${prefix}${index - 1}` : null,
      time: T0 + at,
      ...(fields.type === 'assistant' && { request }),
      ...fields,
    };
  });
}

export const user = (text) => ({ type: 'user', text });
export const request = (model = {}) => ({ type: 'request', purpose: 'step', model: { ...MODEL, ...model } });
export const stop = (reason = 'done') => ({ type: 'stop', reason });
export const reply = (...calls) => ({
  type: 'assistant',
  purpose: 'step',
  text: 'PRIVATE reply',
  finish: 'stop',
  usage: { input: 1000, output: 100, cached: 400 },
  calls: calls.map((name) => ({ id: `${name}-1`, name, arguments: '{"text":"PRIVATE"}' })),
});
export const result = (tool, status, durationMs) => ({
  type: 'result',
  callId: `${tool}-1`,
  tool,
  status,
  text: 'PRIVATE output',
  details: {},
  durationMs,
});

/** A run with a denied command and a subagent. All that was said in it holds the word PRIVATE. */
export const TRACED = {
  id: 'main',
  history: historyAt(
    'm',
    [0, user('PRIVATE task')],
    [10, request()],
    [100, reply('bash', 'delegate')],
    [
      400,
      {
        type: 'approval',
        callId: 'bash-1',
        answer: 'deny',
        by: 'user',
        reason: 'PRIVATE reason',
        words: 'PRIVATE words',
        waitedMs: 290,
      },
    ],
    [401, result('bash', 'denied', 0)],
    [800, result('delegate', 'ok', 390)],
    [810, request()],
    [900, reply()],
    [905, stop()],
  ),
  subagents: [
    {
      id: 'sub',
      callId: 'delegate-1',
      history: historyAt('s', [420, user('PRIVATE errand')], [430, request()], [780, reply()], [790, stop()]),
      subagents: [],
    },
  ],
};
