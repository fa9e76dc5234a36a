import { expect, test } from 'vitest';
import { demoCaption } from '../../../src/demo/captions';
import { historyOf } from '../../../src/harness/log/tree';
import { call, hosted, reopen, replies } from '../../support/hosted';

const COMMAND = call('bash', { command: 'touch made' });
const EDIT = call('edit_file', { path: 'a.txt', old_text: 'old', new_text: 'new' });
const CLAIMS = /really ran|change is in the log/;

/** The caption of the present, or of the moment when this entry was the newest. */
function captionOf({ entries, live }, moment?, network = 'closed') {
  return demoCaption({
    ...live,
    ...(moment && { question: undefined }),
    record: { origin: 'demo' },
    settings: { model: { kind: 'scripted' } },
    sandbox: { status: 'ready', info: { network } },
    history: historyOf(entries, moment?.id),
  }).text;
}

async function asked(reply) {
  const session = await hosted({
    files: { 'a.txt': 'old' },
    settings: { mode: 'ask' },
    script: replies(reply),
  });
  await session.send({ text: 'Go.' });
  await session.until(({ live }) => live.question);
  return session;
}

async function answered(reply, answer) {
  const session = await asked(reply);
  await session.answer(session.live.question.id, { answer });
  await session.idle();
  return session;
}

test.each([
  ['command', COMMAND, 'The command really ran'],
  ['edit', EDIT, 'The change is in the log'],
])('at the question about a %s, the caption follows what the visitor did', async (_, reply, ran) => {
  const allowed = await answered(reply, 'once');
  expect(captionOf(allowed, allowed.last('result'))).toContain(ran);

  const denied = await answered(reply, 'deny');
  expect(captionOf(denied, denied.last('result'))).toContain('Denied, so it never ran');

  const stopped = await asked(reply);
  await stopped.stop();
  await stopped.until(({ live }) => !live.running);
  expect(captionOf(stopped)).toContain('You stopped the run');
  expect(captionOf(stopped, stopped.last('result'))).not.toMatch(CLAIMS);

  const { id, store } = await asked(reply);
  const reloaded = await reopen({ id, store, script: replies() });
  await reloaded.until(({ last }) => last('stop'));
  expect(captionOf(reloaded)).toContain('The page was closed or reloaded');
  expect(captionOf(reloaded, reloaded.last('result'))).not.toMatch(CLAIMS);
});

test('a caption claims no change that failed, no trap that is not there, and no closed network that is open', async () => {
  const failed = await hosted({ script: replies(EDIT, call('calculator', { expression: '1' })) });
  await failed.run();
  for (const result of failed.all('result')) expect(captionOf(failed, result)).not.toMatch(CLAIMS);

  expect(captionOf(await asked(COMMAND))).not.toContain('planted');

  const allowed = await answered(COMMAND, 'once');
  expect(captionOf(allowed, allowed.last('result'), 'open')).not.toContain('no network');
});
