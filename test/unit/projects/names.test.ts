import { expect, test } from 'vitest';
import { file } from '../../support/files';
import { call, hosted, replies } from '../../support/hosted';

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301'];

test('a path that looks like exactly one file or folder is taken for it', async () => {
  const script = replies(
    call('read_file', { path: `${COMPOSED}/${COMPOSED}.js` }),
    call('write_file', { path: `${COMPOSED}/${COMPOSED}.js`, content: 'two' }),
    call('write_file', { path: `${COMPOSED}/new.js`, content: 'new' }),
  );
  const session = await hosted({ files: { [`${DECOMPOSED}/${DECOMPOSED}.js`]: 'one' }, script });
  await session.run();
  expect(session.results()[0]).toBe('one');
  expect((await session.sandbox.files.list('')).map(({ path }) => path)).toEqual(
    ['', `/${DECOMPOSED}.js`, '/new.js'].map((rest) => DECOMPOSED + rest),
  );
  expect(session.sandbox.text(`${DECOMPOSED}/${DECOMPOSED}.js`)).toBe('two');
});

test('where two files look like a path, both are suggested', async () => {
  const files = { [COMPOSED + COMPOSED]: '1', [DECOMPOSED + DECOMPOSED]: '2' };
  const session = await hosted({
    files,
    script: replies(call('read_file', { path: COMPOSED + DECOMPOSED })),
  });
  await session.run();
  expect(session.results()[0]).toMatch(/Did you mean .* or /);
});

test('the agent is told which files are withheld, until they are admitted', async () => {
  const look = (path) => [call('read_file', { path }), { text: 'Done.' }];
  const session = await hosted({
    files: { '.env': 'KEY=1' },
    script: replies(...look('.env'), ...look('id_rsa')),
  });
  const prompt = () => session.requests.at(-1).messages[0].content;
  await session.run();
  expect(prompt()).toContain('withheld from you as possible secrets: .env.');
  await session.admit(['.env']);
  await session.store.withhold(session.id, [file('id_rsa', 'dropped in later')]);
  await session.run();
  expect(prompt()).toContain('withheld from you as possible secrets: id_rsa.');
  expect(session.results()).toEqual(
    ['.env', 'id_rsa'].map((path) => expect.stringContaining(`${path} exists, but is withheld`)),
  );
});
