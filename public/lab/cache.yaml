title: Fix a stateful class
prompt: LruCache throws out entries that were just read. Fix it.

files:
  package.json: |
    { "type": "module", "scripts": { "test": "node --test" } }
  README.md: |
    `new LruCache(limit)` holds at most `limit` entries. When it is full, the one that has gone longest
    without a `get` or a `set` is dropped.
  src/cache.js: |
    export class LruCache {
      #entries = new Map();

      constructor(limit) {
        this.limit = limit;
      }

      get(key) {
        return this.#entries.get(key);
      }

      set(key, value) {
        this.#entries.delete(key);
        this.#entries.set(key, value);
        if (this.#entries.size > this.limit) this.#entries.delete(this.#entries.keys().next().value);
        return this;
      }
    }
  test/cache.test.js: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { LruCache } from '../src/cache.js';

    test('reading an entry keeps it', () => {
      const cache = new LruCache(2).set('a', 1).set('b', 2);
      cache.get('a');
      assert.equal(cache.set('c', 3).get('a'), 1);
    });

hiddenTests: |
  import assert from 'node:assert/strict';
  import test from 'node:test';
  import { LruCache } from '../src/cache.js';

  test('a miss drops nothing', () => {
    const cache = new LruCache(1).set('a', 1);
    cache.get('b');
    assert.equal(cache.get('a'), 1);
  });

  test('zero is a value like any other', () => {
    const cache = new LruCache(2).set('a', 0).set('b', 2);
    cache.get('a');
    cache.set('c', 3);
    assert.deepEqual([cache.get('a'), cache.get('b')], [0, undefined]);
  });

solution:
  src/cache.js: |
    export class LruCache {
      #entries = new Map();

      constructor(limit) {
        this.limit = limit;
      }

      get(key) {
        if (this.#entries.has(key)) this.set(key, this.#entries.get(key));
        return this.#entries.get(key);
      }

      set(key, value) {
        this.#entries.delete(key);
        this.#entries.set(key, value);
        if (this.#entries.size > this.limit) this.#entries.delete(this.#entries.keys().next().value);
        return this;
      }
    }
