// The other loops, each with one tool that answers from memory. The peers store nothing.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { Agent } from '@earendil-works/pi-agent-core';
import { streamSimpleOpenAICompletions } from '@earendil-works/pi-ai/openai-completions';
import { stepCountIs, streamText, tool } from 'ai';
import { openDB } from 'idb';
import * as z from 'zod';

const description = 'Read a file.';
const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };

async function fetchLoop({ url, result }, beforeCall) {
  const messages = [{ role: 'user', content: 'Go.' }];
  const tools = [{ type: 'function', function: { name: 'read_file', description, parameters } }];
  for (;;) {
    const body = JSON.stringify({ model: 'm', stream: true, messages, tools });
    const response = await fetch(`${url}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    const { delta } = JSON.parse((await response.text()).split('\n')[0].slice('data: '.length)).choices[0];
    if (!delta.tool_calls) return;
    await beforeCall?.(delta, messages.length);
    messages.push(delta, { role: 'tool', tool_call_id: delta.tool_calls[0].id, content: result });
  }
}

const LOOPS = {
  'bare fetch': (job) => fetchLoop(job),

  /** The least that any loop must do which stores a call before it runs it. */
  async 'bare fetch and one write'(job) {
    const database = await openDB('floor', 1, { upgrade: (created) => created.createObjectStore('steps') });
    const run = crypto.randomUUID();
    await fetchLoop(job, (reply, at) =>
      database.put('steps', JSON.stringify([reply, job.result]), [run, at]),
    );
  },

  async pi({ url, result }) {
    const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    const model = {
      id: 'm',
      name: 'm',
      api: 'openai-completions',
      provider: 'bench',
      baseUrl: url,
      reasoning: false,
      input: ['text'],
      cost,
      contextWindow: 1e7,
      maxTokens: 1000,
    };
    const execute = async () => ({ content: [{ type: 'text', text: result }], details: {} });
    const tools = [{ name: 'read_file', label: 'Read', description, parameters, execute }];
    await new Agent({
      initialState: { model, tools },
      streamFn: streamSimpleOpenAICompletions,
      getApiKey: () => 'none',
    }).prompt('Go.');
  },

  async ai({ url, result }) {
    await streamText({
      model: createOpenAICompatible({ name: 'bench', baseURL: url })('m'),
      tools: {
        read_file: tool({
          description,
          inputSchema: z.object({ path: z.string() }),
          execute: async () => result,
        }),
      },
      stopWhen: stepCountIs(10_000),
      prompt: 'Go.',
    }).consumeStream();
  },
};

onmessage = ({ data }) => LOOPS[data.loop](data).then(() => postMessage(null), reportError);
