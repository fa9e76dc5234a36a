import assert from 'node:assert';
import { Entry } from '../../../src/harness/log/entry';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { explain } from '../../../src/model/client/explain';
import { ServerFailure } from '../../../src/model/failure';
import { Assembler } from '../../../src/model/reply/assembler';
import { EventReader } from '../../../src/model/server/events';
import { mutateJson, mutateList, mutateText, several } from '../mutate';
import { JSON_WORDS } from '../syntax';
import { Refusal, type Target } from '../target';

const delta = (delta: object, finish?: string) => ({ choices: [{ index: 0, delta, finish_reason: finish }] });
const call = (name: string, args: string | object) => ({ index: 0, function: { name, arguments: args } });
const SAMPLES = [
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
].map((chunks) => chunks.map((chunk) => JSON.stringify(chunk)));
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
    const chunks = several(random, random.pick(SAMPLES), (chunks) => mutateList(random, chunks, change));
    const whole =
      chunks.length === 1 ? chunks[0]! : [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
    return {
      text: random.oneIn(2) ? whole : mutateText(random, whole, WORDS),
      step: random.pick([7, 100, 2 ** 16]),
    };
  },
  read({ text, step }) {
    const assembler = new Assembler({ tools: () => ['bash'], textProtocol: false, reasoningLimit: 16_000 });
    const events = new EventReader((chunk) => assembler.isRunaway || assembler.add(chunk));
    try {
      for (let at = 0; at < text.length; at += step) events.add(text.slice(at, at + step));
      events.end();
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
    const row = JSON.stringify({ ...head, usage: { input: 0, output: 0 }, ...assembler.reply() });
    assert(Entry.safeParse(JSON.parse(row)).success, 'the reply could not be read back from the log');
  },
} satisfies Target<{ text: string; step: number }>;
