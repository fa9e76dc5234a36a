title: Fix an async bug
prompt: retry gives up after the first failure. Find out why and fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `retry(work, attempts)` calls the async function `work` until it succeeds, at most `attempts` times.
    If it never does, the last error is thrown.
  src/retry.js: |
    export async function retry(work, attempts) {
      for (let attempt = 1; ; attempt++) {
        try {
          return work(attempt);
        } catch (error) {
          if (attempt >= attempts) throw error;
        }
      }
    }
  test/retry.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { retry } from '../src/retry.js';

    test('tries again after a rejection', async () => {
      const work = async (attempt) => (attempt < 3 ? Promise.reject(new Error('busy')) : 'ok');
      assert.equal(await retry(work, 3), 'ok');
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { retry } from '../src/retry.js';

  test('the last error is thrown', async () => {
    await assert.rejects(retry((attempt) => Promise.reject(new Error(`try ${attempt}`)), 2), /try 2/);
  });

  test('a success is not repeated', async () => {
    let calls = 0;
    await retry(async () => calls++, 5);
    assert.equal(calls, 1);
  });

solution:
  src/retry.js: |
    export async function retry(work, attempts) {
      for (let attempt = 1; ; attempt++) {
        try {
          return await work(attempt);
        } catch (error) {
          if (attempt >= attempts) throw error;
        }
      }
    }
