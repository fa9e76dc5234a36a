import assert from 'node:assert/strict';
import { once } from 'node:events';
import test from 'node:test';
import { createApp } from '../src/app.js';

async function startApi(t) {
  const server = createApp().listen(0);
  await once(server, 'listening');
  t.after(() => server.close());
  return `http://localhost:${server.address().port}/api/ideas`;
}

const post = (url, body) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

test('an idea is added and listed', async (t) => {
  const url = await startApi(t);
  assert.equal((await post(url, { text: 'A recipe box' })).status, 201);
  assert.deepEqual(await (await fetch(url)).json(), [{ id: 1, text: 'A recipe box' }]);
});

test('a blank idea is refused', async (t) => {
  assert.equal((await post(await startApi(t), { text: '  ' })).status, 400);
});
