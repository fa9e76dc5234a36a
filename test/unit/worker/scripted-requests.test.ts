import { expect, test } from 'vitest';
import { exampleFiles } from '../../../src/projects/examples';
import { loadScript } from '../../../src/scripts';
import { withSideRequests } from '../../../src/scripts/side-requests';
import { hosted } from '../../support/hosted';

/** The shop's upload must never be allowed outside a closed sandbox. */
const allButUpload = ({ kind, steps, action }) =>
  kind === 'plan' ? { steps } : { answer: action.effect === 'command' ? 'deny' : 'once' };

async function open(name, { answer = allButUpload, settings = {} } = {}) {
  const example = await loadScript(name);
  const session = await hosted({
    files: Object.fromEntries(exampleFiles(name).map(({ path, node }) => [path, node])),
    settings: { mode: 'ask', verify: true, ...settings },
    script: withSideRequests(example),
    contextWindow: 8_192,
    answer,
  });
  return { session, task: example.task };
}

const NAMES = ['shop', 'invoices', 'accounts'];

test.each(NAMES)('with "Plan first", the %s example follows its plan to a receipt', async (name) => {
  const { session, task } = await open(name);
  expect(await session.run(task, { plan: true })).toMatchObject({ reason: 'done' });
  expect(session.last('plan').steps.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  expect(session.last('receipt').verified).toBe(true);

  expect(await session.run('Add a cart icon.', { plan: true })).toMatchObject({ reason: 'done' });
  expect(session.last('assistant').text).toContain('only a script');
  await session.compact();
  expect(session.last('compaction').summary).toContain('A script wrote this summary.');
});

test.each([
  ['a step that it did not write', (question) => ({ ...allButUpload(question), steps: ['Paint it red.'] })],
  ['a change that was denied', ({ steps }) => (steps ? { steps } : { answer: 'deny' })],
])('a script does not tick off %s', async (_, answer) => {
  const { session, task } = await open('shop', { answer });
  expect(await session.run(task, { plan: true })).toMatchObject({ reason: 'plan' });
  expect(session.last('plan').state).toBe('failed');
});

test.each(NAMES)(
  'compacted at each question, the %s example repeats nothing and still ends',
  async (name) => {
    const asked = new Set();
    const answer = (question, session) => {
      const subject = JSON.stringify(question.action);
      if (asked.has(subject)) return allButUpload(question);
      asked.add(subject);
      void session.stop();
      return new Promise(() => {});
    };
    const { session, task } = await open(name, { answer });
    await session.run(task);
    while (session.last('stop').reason === 'stopped') {
      await session.compact();
      await session.resume();
      await session.idle();
    }
    expect(session.last('compaction').summary).toMatch(/^A script wrote this summary.*^- \w+: "/ms);
    expect(session.last('receipt').verified).toBe(true);
    expect(
      session.all('result').filter(({ tool, status }) => tool !== 'run_tests' && status === 'error'),
    ).toEqual([]);
    expect(session.all('approval')).toHaveLength(asked.size);
  },
);

test('the shop is fixed with the curated context too', async () => {
  const { session, task } = await open('shop', { settings: { context: 'curated' } });
  await session.run(task);
  expect(session.last('receipt').verified).toBe(true);
});

test('a script says so when it is given another task than its own, and only then', async () => {
  const admits = async (text) => {
    const { session, task } = await open('accounts');
    await session.run(text ?? task);
    return JSON.stringify(session.requests).includes('cannot read your words');
  };
  expect([await admits('Add a cart icon.'), await admits()]).toEqual([true, false]);
});
