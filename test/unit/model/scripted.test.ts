import { expect, test } from 'vitest';
import { scriptedModel } from '../../../src/model/scripted';

const signal = new AbortController().signal;
const tools = [{ name: 'bash', description: 'Run a command.', parameters: { type: 'object' } }];
const ask = (model, messages, options = {}) =>
  model.send(model.prepare({ messages, tools }), { signal, ...options });

test('a script reacts to the request that was really sent', async () => {
  const model = scriptedModel(({ last, tools, step }) =>
    last.role === 'tool'
      ? { text: `${last.name} said ${last.text} at step ${step}` }
      : { calls: [{ name: tools[0], arguments: { command: 'ls' } }] },
  );
  const task = { role: 'user', text: 'Look around' };
  const first = await ask(model, [task]);
  expect(first.calls).toMatchObject([{ name: 'bash', arguments: '{"command":"ls"}' }]);
  const result = { role: 'tool', callId: first.calls[0].id, name: 'bash', text: 'a.js' };
  const second = await ask(model, [task, { role: 'assistant', ...first }, result]);
  expect(second.text).toBe('bash said a.js at step 1');
  expect(second.usage.input).toBeGreaterThan(first.usage.input);
});

test('a request larger than the window overflows', async () => {
  const model = scriptedModel(() => ({ text: 'ok' }), { contextWindow: 100 });
  await expect(ask(model, [{ role: 'user', text: 'word '.repeat(100) }])).rejects.toMatchObject({
    kind: 'overflow',
  });
});

test('Stop ends a paced reply between words', async () => {
  const model = scriptedModel(() => ({ text: 'one two three' }), { charactersPerSecond: 10_000 });
  const stop = new AbortController();
  const heard = [];
  const onEvent = (event) => {
    heard.push(event.text);
    stop.abort('stopped');
  };
  await expect(ask(model, [{ role: 'user', text: 'Count' }], { signal: stop.signal, onEvent })).rejects.toBe(
    'stopped',
  );
  expect(heard).toEqual(['one ']);
});
