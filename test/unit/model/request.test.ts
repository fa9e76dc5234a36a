import { describe, expect, test } from 'vitest';
import { quirksOf } from '../../../src/model/request/quirks';
import { protocol } from '../../../src/model/chat';
import { writerFor } from '../../../src/model/request/writer';
import { historyFault, inTurn } from '../../support/endpoint';
import { ask, DONE, event, serve, signal, task, tools } from './support';

const call = { id: `functions.read_file:${'0'.repeat(40)}`, name: 'read_file', arguments: '{"path":"a"}' };
const history = [
  { role: 'system', text: 'Be brief.' },
  task,
  {
    role: 'assistant',
    text: '',
    reasoning: 'Hm',
    calls: [call],
    extras: { model: 'm', reasoningField: 'reasoning_content' },
  },
  { role: 'tool', callId: call.id, name: 'read_file', text: '' },
  { role: 'user', text: 'Hurry', images: ['data:image/png;base64,AA'] },
];
const write = (preset, settings = {}, messages = history) =>
  writerFor(protocol, { model: 'm', ...settings }, quirksOf({ preset, model: 'm' }))({ messages, tools });

test.each([
  ['deepseek', ['reasoning_content']],
  ['llamacpp', ['reasoning_content']],
  ['ollama', ['reasoning']],
  ['custom', ['reasoning_content']],
  ['groq', []],
  ['openai', []],
  ['mistral', []],
])('%s gets a valid history, with reasoning in %j', (preset, fields) => {
  const body = write(preset);
  expect(historyFault(body)).toBeUndefined();
  expect(Object.keys(body.messages[2]).filter((field) => field.startsWith('reasoning'))).toEqual(fields);
});

test('Mistral gets nine-character ids, and no user message straight after a result', () => {
  const { messages } = write('mistral');
  expect(messages.map((message) => message.role)).toEqual([
    'system',
    'user',
    'assistant',
    'tool',
    'assistant',
    'user',
  ]);
  expect(messages[3].tool_call_id).toMatch(/^[a-zA-Z0-9]{9}$/);
});

test("Gemini gets its own signatures back, and a waiver for another model's calls", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const raw = [{ id: 'x', function: { name: 'run_tests', arguments: '{}' } }, { extra_content }]
    .map((piece) => event({ tool_calls: [piece] }))
    .join('');
  const { model, server } = await serve(() => ({ raw: raw + DONE }), { settings: { preset: 'gemini' } });
  const said = { role: 'assistant', ...(await ask(model)) };
  await ask(model, [...history, said, { role: 'tool', callId: 'x', name: 'run_tests', text: 'ok' }]);
  const sent = server.requests[1].body.messages.flatMap((message) => message.tool_calls ?? []);
  expect(sent.map((one) => one.extra_content.google.thought_signature)).toEqual([
    'skip_thought_signature_validator',
    'signed',
  ]);
});

test('signed reasoning goes back joined, and only to the model that wrote it', async () => {
  const raw = [{ text: 'One ' }, { text: 'two' }, { signature: 'signed' }]
    .map((part) => event({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...part }] }))
    .join('');
  const { model } = await serve(() => ({ raw: raw + event({ content: 'Hi' }) + DONE }));
  const messages = [task, { role: 'assistant', ...(await ask(model)) }, task];
  expect(write('openrouter', { model: model.info.name }, messages).messages[1].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'One two', signature: 'signed' },
  ]);
  expect(write('openrouter', { model: 'another' }, messages).messages[1]).toEqual({
    role: 'assistant',
    content: 'Hi',
  });
});

test('cut calls, empty replies, half an emoji and a late system message still make a valid request', () => {
  const broken = { id: 'x', name: 'write file', arguments: '{"path": "a', cut: true };
  const messages = [
    { role: 'user', text: '😀'.slice(0, 1) },
    { role: 'assistant', text: '', calls: [] },
    { role: 'system', text: 'Go on.' },
    { role: 'assistant', text: '', calls: [broken] },
    { role: 'tool', callId: 'x', name: 'write file', text: 'Cut off.' },
  ];
  expect(historyFault(write('custom', {}, messages))).toBeUndefined();
});

test.each([{}, { alternate: true }, { tools: 'text' }, { systemRole: false }])(
  'with %j a longer request starts with the very same objects',
  (quirks) => {
    const prepare = writerFor(
      protocol,
      { model: 'm' },
      { ...quirksOf({ preset: 'custom', model: 'm' }), ...quirks },
    );
    const before = prepare({ messages: history, tools }).messages;
    const after = prepare({
      messages: [...history, { role: 'assistant', text: 'Done', calls: [] }, task],
      tools,
    }).messages;
    before.forEach((message, index) => expect(after[index]).toBe(message));
  },
);

test("an endpoint's own settings reach the request, and nothing else does", () => {
  const { messages, tools, ...plain } = write('custom');
  expect(plain).toEqual({ model: 'm', stream: true, stream_options: { include_usage: true } });
  const extraBody = { top_k: 20, stream_options: null, messages: [] };
  const body = write('openai', { maxOutputTokens: 900, temperature: 0, reasoningEffort: 'low', extraBody });
  expect(body).toMatchObject({
    max_completion_tokens: 900,
    temperature: 0,
    reasoning_effort: 'low',
    top_k: 20,
    messages: { length: 5 },
  });
  expect(body).not.toHaveProperty('stream_options');
});

test('a server that reuses a call id does not confuse the history', async () => {
  const start = () => serve(() => ({ calls: [{ id: 'call_0', name: 'run_tests' }] }));
  const past = [
    task,
    { role: 'assistant', text: '', calls: [{ ...call, id: 'call_0' }] },
    { ...history[3], callId: 'call_0' },
  ];
  expect((await ask((await start()).model, past)).calls[0].id).not.toBe('call_0');
  const { model } = await start();
  expect((await ask(model)).calls[0].id).toBe('call_0');
  expect((await ask(model)).calls[0].id).not.toBe('call_0');
});

describe('a refusal that reveals a quirk changes the next request', () => {
  const sent = (body) => JSON.stringify(body);
  test.each([
    ['registry.ollama.ai/library/gemma3:latest does not support tools', (body) => !body.tools],
    [
      '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      (body) => !body.tools,
    ],
    [
      'Function tools with reasoning_effort are not supported for this model',
      (body) => body.tools && body.reasoning_effort === 'none',
    ],
    [
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      (body) => body.max_completion_tokens,
    ],
    [
      "Unsupported value: 'temperature' does not support 0.2 with this model.",
      (body) => !('temperature' in body),
    ],
    ['Unrecognized request argument supplied: stream_options', (body) => !body.stream_options],
    [
      "'messages.2' : property 'reasoning_content' is unsupported",
      (body) => !sent(body).includes('reasoning_content'),
    ],
    [
      'The reasoning_content in the thinking mode must be passed back to the API.',
      (body) => 'reasoning_content' in body.messages[6],
    ],
    [
      'Function call is missing a thought_signature in functionCall parts.',
      (body) => sent(body).includes('skip_thought'),
    ],
    [
      'Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9.',
      (body) => body.messages[3].tool_call_id.length === 9,
    ],
    ["Unexpected role 'user' after role 'tool'", (body) => body.messages[4].role === 'assistant'],
    ['System role not supported', (body) => body.messages[0].role === 'user'],
    ['image input is not supported', (body) => !sent(body).includes('image_url')],
  ])('%s', async (error, accepts) => {
    const settings = { model: 'm', maxOutputTokens: 100, temperature: 0.2 };
    const { model, server } = await serve(
      ({ body }) => (accepts(body) ? { text: 'ok' } : { status: 400, error }),
      { settings },
    );
    const more = [
      { role: 'assistant', text: 'Right', calls: [] },
      { role: 'assistant', text: '', calls: [{ ...call, id: 'y' }] },
      { ...history[3], callId: 'y' },
    ];
    const messages = [...history, ...more];
    await expect(ask(model, messages)).rejects.toMatchObject({ adapted: true });
    expect((await ask(model, messages)).text).toBe('ok');
    expect(server.requests).toHaveLength(2);
  });

  test('but only once, however the server goes on', async () => {
    const error = "reasoning_content must be passed back. Also, property 'reasoning_content' is unsupported";
    const { model } = await serve(inTurn({ status: 400, error }));
    const outcomes = [];
    for (let turn = 0; turn < 6; turn++)
      outcomes.push(await ask(model, history).catch((failure) => failure.adapted));
    expect(outcomes.slice(3)).toEqual([false, false, false]);
  });

  test('for requests that were already under way, too', async () => {
    const { model } = await serve(inTurn({ status: 400, error: 'm does not support tools' }));
    const bodies = [1, 2].map(() => model.prepare({ messages: [task], tools }));
    for (const body of bodies)
      await expect(model.send(body, { signal })).rejects.toMatchObject({ adapted: true });
  });
});
