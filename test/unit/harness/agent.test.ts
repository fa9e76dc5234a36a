import { expect, onTestFinished, test, vi } from 'vitest';
import {
  allOf,
  codingTools,
  createAgent,
  defineTool,
  lastOf,
  Log,
  scriptedModel,
  z,
} from '../../../src/library';
import { diskSandbox } from '../../support/disk-sandbox';
import { filesFrom } from '../../support/files';
import { call, replies } from '../../support/hosted';

const PROJECT = {
  'package.json': '{ "scripts": { "test": "node sum.test.js" } }',
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'sum.test.js': "require('assert').equal(require('./sum').sum(1, 2), 3);\n",
};

async function coder(script, options = {}) {
  const sandbox = diskSandbox();
  onTestFinished(() => sandbox.dispose());
  await sandbox.files.apply(filesFrom(PROJECT));
  const model = scriptedModel(script);
  const agent = createAgent({ model, sandbox, tools: codingTools(), settings: { mode: 'auto' }, ...options });
  return { agent, sandbox, all: (type) => allOf(agent.log.history, type) };
}

test('the files that a sandbox comes with are the project’s, so only the agent’s own change needs a receipt', async () => {
  const fix = call('edit_file', { path: 'sum.js', old_text: 'a - b', new_text: 'a + b' });
  const { agent, all } = await coder(replies(fix, { text: 'Fixed.' }, call('run_tests')));
  expect((await agent.run('Fix it.')).answer).toBe('Done.');
  expect(all('checkpoint').map(({ by, changes }) => [by, changes.length])).toEqual([
    ['import', 3],
    ['agent', 1],
  ]);
  expect(all('notice').map(({ source }) => source)).toEqual(['verify']);
  expect(all('receipt')).toMatchObject([{ verified: true, changedTests: [] }]);
});

test('a message sent during a call reaches the model after that call’s result', async () => {
  const wait = defineTool({
    name: 'wait',
    description: 'Wait.',
    input: z.object({}),
    effect: 'read',
    run: async () => (agent.steer('Use tabs.'), { text: 'Waited.' }),
  });
  const model = scriptedModel(replies(call('wait'), ({ last }) => ({ text: `You said: ${last.text}` })));
  const agent = createAgent({ model, tools: [wait] });
  const running = agent.run('Go.');
  await expect(agent.run('Again.')).rejects.toThrow('already running');
  expect((await running).answer).toBe('You said: Use tabs.');
  expect(lastOf(agent.log.history, 'user').steering).toBe(true);
});

test('a message that comes too late to steer is answered before `run` resolves', async () => {
  const agent = createAgent({ model: scriptedModel(({ last }) => ({ text: `Re: ${last.text}` })) });
  const unsubscribe = agent.subscribe(({ entry }) => {
    if (entry?.type === 'stop') queueMicrotask(() => (unsubscribe(), agent.steer('Two')));
  });
  expect((await agent.run('One')).answer).toBe('Re: Two');
  expect(agent.running).toBe(false);
});

test('events tell of a reply as it streams, and of a command as it prints', async () => {
  const { agent } = await coder(replies({ text: 'Look.', ...call('bash', { command: 'echo hi' }) }));
  const heard = [];
  agent.subscribe((event) =>
    heard.push(event.entry?.type ?? `${event.type}:${event.text ?? event.running ?? ''}`),
  );
  await agent.run('Go.');
  expect(heard.join(' ')).toBe(
    'user status:true checkpoint request start: text:Look. call: assistant output:hi\n result ' +
      'request start: text:Done. assistant stop status:false',
  );
});

test('a listener that throws is reported, and the run goes on', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const agent = createAgent({ model: scriptedModel(replies()) });
  agent.subscribe(() => JSON.parse('{'));
  expect((await agent.run('Go.')).answer).toBe('Done.');
  expect(logged).toHaveBeenCalledWith(expect.any(SyntaxError));
});

test('a wrapped policy holds for subagents too, and the standard one still stands behind it', async () => {
  const pieces = (standard) => ({
    policy: (action) =>
      action.command?.includes('deploy')
        ? { verdict: 'deny', reason: 'No deploys.' }
        : standard.policy(action),
  });
  const script = replies(
    call('delegate', { task: 'Ship it.' }),
    call('bash', { command: 'echo deploy' }),
    ({ last }) => ({ text: last.text }),
    call('bash', { command: 'rm sum.js' }),
  );
  const settings = { mode: 'auto', rules: [{ effect: 'deny', command: 'rm *' }] };
  const { agent, sandbox, all } = await coder(script, { pieces, settings });
  await agent.run('Go.');
  expect(all('result')).toMatchObject([
    { text: expect.stringContaining('No deploys.') },
    { status: 'denied' },
  ]);
  expect(sandbox.commands).toEqual([]);
});

test('an unknown setting warns and names the real ones, and a bad value throws', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const model = scriptedModel(replies());
  createAgent({ model, settings: { maxStep: 3 } });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/"maxStep".*maxSteps/)]]);
  expect(() => createAgent({ model, settings: { maxSteps: -1 } })).toThrow('maxSteps');
});

test('a log that was cut off in a call is resumed without running that call again', async () => {
  const first = await coder(replies(call('bash', { command: 'echo once' })));
  await first.agent.run('Go.');
  const { entries } = first.agent.log;
  const cut = entries.slice(
    0,
    entries.findIndex(({ type }) => type === 'result'),
  );

  const { agent, sandbox, all } = await coder(replies(), { log: new Log(cut) });
  expect((await agent.resume()).answer).toBe('Done.');
  expect(all('result')).toMatchObject([{ status: 'interrupted' }]);
  expect(sandbox.commands).toEqual([]);
});
