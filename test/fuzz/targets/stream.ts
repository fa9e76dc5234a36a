import assert from 'node:assert';
import { Entry } from '../../../src/harness/log/entry';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { explain } from '../../../src/model/client/explain';
import { ServerFailure } from '../../../src/model/failure';
import { Assembler } from '../../../src/model/reply/assembler';
import { readEvents } from '../../../src/model/server/events';
import { API_IDS, type Api } from '../../../common/model-apis';
import { loadProtocol } from '../../../src/model/load-protocol';
import { messagesEvents } from '../../support/messages-api';
import { responsesEvents } from '../../support/responses-api';
import { mutateJson, mutateList, mutateText, several } from '../mutate';
import { JSON_WORDS } from '../syntax';
import { Refusal, type Target } from '../target';

const delta = (delta: object, finish?: string) => ({ choices: [{ index: 0, delta, finish_reason: finish }] });
const call = (name: string, args: string | object) => ({ index: 0, function: { name, arguments: args } });
const CHAT = [
  [
    delta({ content: '<think>Hm.</think>' }),
    delta({ content: 'Looking.', tool_calls: [{ id: 'call_1', ...call('bash', '{"comm') }] }),
    delta({ tool_calls: [call('', 'and":"ls"}')] }, 'tool_calls'),
    {
      choices: [],
      usage: { prompt_tokens: 9, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 1 } },
    },
  ],
  [
    delta({ reasoning: 'Hm.', reasoning_details: [{ type: 'reasoning.text', text: 'Hm.', signature: 's' }] }),
    delta({ content: [{ type: 'text', text: 'Done.' }] }),
    delta({ tool_calls: [{ ...call('bash', { command: 'ls' }), extra_content: { google: {} } }] }, 'stop'),
  ],
  [delta({ content: 'Half' }), { error: { code: 429, message: 'Rate limit. Please try again in 1.5s.' } }],
  [{ choices: [{ message: { content: 'Plain.', function_call: { name: 'bash', arguments: '{}' } } }] }],
];
const REPLY = {
  reasoning: ['H', 'm.'],
  text: ['Looking.'],
  calls: [{ id: 'a', name: 'bash', pieces: ['{"comm', 'and":"ls"}'] }],
};
const USAGE = { input: 9, output: 5, cache: { input_tokens: 9 } };
const SAMPLES = {
  chat: CHAT,
  responses: [[...responsesEvents(REPLY, USAGE)]],
  messages: [[...messagesEvents(REPLY, USAGE, { messages: [] })]],
};
const WORDS = [
  ...JSON_WORDS,
  'data: ',
  '\ndata: {',
  '[DONE]',
  'event: error\n',
  '<think>',
  '</think>\n',
  '<title>',
];
const CIRCUMSTANCES = {
  endpoint: endpointFromUrl('http://localhost/v1', 'm'),
  window: 8000,
  secrets: ['secret'],
};

export default {
  make(random) {
    const change = (chunk: string) => mutateJson(random, chunk, WORDS);
    const api = random.pick([...API_IDS]);
    const sample = random.pick(SAMPLES[api]).map((chunk) => JSON.stringify(chunk));
    const chunks = several(random, sample, (chunks) => mutateList(random, chunks, change));
    const whole =
      chunks.length === 1 ? chunks[0]! : [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
    return {
      text: random.oneIn(2) ? whole : mutateText(random, whole, WORDS),
      api,
      step: random.pick([7, 100, 2 ** 16]),
    };
  },
  async read({ text, api, step }) {
    const assembler = new Assembler({ tools: () => ['bash'], textProtocol: false, reasoningLimit: 16_000 });
    const reader = (await loadProtocol(api)).createReader(assembler);
    const bytes = Buffer.from(text);
    const pieces = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) =>
      bytes.subarray(at * step, (at + 1) * step),
    );
    const onChunk = (chunk) => assembler.isRunaway || (reader.add(chunk), Boolean(reader.isOver));
    try {
      const { signal } = new AbortController();
      await readEvents(new Response(ReadableStream.from(pieces)), { api, signal, onChunk, onActivity() {} });
    } catch (error) {
      throw error instanceof ServerFailure ? new Refusal(explain(error, CIRCUMSTANCES).message) : error;
    }
    const head = {
      id: 'a',
      parent: null,
      time: 0,
      type: 'assistant',
      request: 'r',
      purpose: 'step',
      durationMs: 0,
    };
    const row = JSON.stringify({
      ...head,
      usage: { input: 0, output: 0 },
      ...assembler.reply(),
      extras: reader.extras(),
    });
    assert(Entry.safeParse(JSON.parse(row)).success, 'the reply could not be read back from the log');
  },
} satisfies Target<{ text: string; api: Api; step: number }>;
