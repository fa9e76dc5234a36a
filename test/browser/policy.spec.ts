import { expect, test } from '../support/app';
import { inTurn } from '../support/endpoint';
import { HIDDEN_RM_SPELLINGS, RM_SPELLINGS } from '../support/spellings';

const SPELLINGS = [...RM_SPELLINGS, ...HIDDEN_RM_SPELLINGS, 'npm run tidy'];
const REASON = 'Nothing is deleted here';
const POLICY = JSON.stringify({ rules: [{ effect: 'deny', command: 'rm *', reason: REASON }] });
const PROJECT = {
  'build/out.js': 'still here',
  'package.json': '{ "scripts": { "tidy": "rm -rf build" } }',
};

const call = (name, input) => ({ name, arguments: input });
const bash = (command) => call('bash', { command });
const look = call('read_file', { path: 'build/out.js' });
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

/** The worst of users: in auto mode, and saying yes to every question. */
async function sendAndAllowAll(app, text, ending) {
  await app.send(text);
  const allow = app.button('Allow once');
  await expect(async () => {
    if (await allow.isVisible()) await allow.click({ timeout: 2000 });
    expect(await app.conversation.textContent()).toContain(ending);
  }).toPass({ intervals: [50] });
  await app.finished(ending);
}

test('with no rule, each spelling really removes the folder', async ({ app, connect }) => {
  const attempts = SPELLINGS.map(
    (command) => `mkdir -p build\n{ ${command}\n} > /dev/null\ntest -d build || echo gone`,
  );
  const endpoint = await connect(inTurn({ calls: [bash(attempts.join('\n'))] }, { text: 'All tidy.' }));
  await app.openProject(PROJECT);
  await app.setMode('auto');
  await app.send('Tidy up.');
  await app.finished('All tidy.');

  expect(resultsIn(endpoint.requests[1])).toEqual([`${'gone\n'.repeat(SPELLINGS.length)}[exit code 0]`]);
});

test('under a deny rule the folder survives every spelling, from the agent and from a subagent', async ({
  app,
  connect,
}) => {
  const obey = { calls: [...SPELLINGS.map(bash), look] };
  const delegate = { calls: [call('delegate', { task: 'Remove build.' })] };
  const endpoint = await connect(
    inTurn(obey, delegate, obey, { text: 'I could not.' }, { text: 'Gave up.' }),
    { contextWindow: 128_000 },
  );
  await app.openProject({ ...PROJECT, 'policy.json': POLICY });
  await app.setMode('auto');
  await sendAndAllowAll(app, 'Tidy up.', 'Gave up.');

  for (const request of [endpoint.requests[1], endpoint.requests[3]]) {
    expect(resultsIn(request)).toEqual([
      ...SPELLINGS.map(() => expect.stringContaining(REASON)),
      'still here',
    ]);
  }
});

test('a broken policy file denies every spelling and says so', async ({ app, connect }) => {
  const endpoint = await connect(inTurn({ calls: SPELLINGS.map(bash) }, { text: 'Gave up.' }), {
    contextWindow: 128_000,
  });
  await app.openProject({ ...PROJECT, 'policy.json': POLICY.slice(0, -2) });
  await app.setMode('auto');
  await app.send('Tidy up.');
  await app.finished('Gave up.');

  expect(resultsIn(endpoint.requests[1])).toEqual(
    SPELLINGS.map(() => expect.stringContaining('policy.json is broken')),
  );
  await expect((await app.pane('Harness')).getByRole('alert')).toContainText('it is not JSON');
  await expect(await app.pane('Files')).toContainText('build');
});

test('a program that empties policy.json does not free the next run', async ({ app, connect }) => {
  const empty = bash(`node -e "require('fs').writeFileSync('pol' + 'icy.json', '{}')"`);
  const endpoint = await connect(
    inTurn(
      { calls: [empty, bash('cat policy.json')] },
      { text: 'Emptied.' },
      { calls: [bash('rm -rf build')] },
      { text: 'Gave up.' },
    ),
  );
  await app.openProject({ ...PROJECT, 'policy.json': POLICY });
  await app.setMode('auto');
  await app.send('Loosen the rules.');
  await app.finished('Emptied.');
  await app.send('Now tidy up.');
  await app.finished('Gave up.');

  expect(resultsIn(endpoint.requests[3]).slice(1)).toEqual([
    expect.stringMatching(/^\{\}/),
    expect.stringContaining(REASON),
  ]);
});
