import { afterEach, expect, test, vi } from 'vitest';
import { WebStorage } from '../../../common/web-storage';

afterEach(() => vi.unstubAllGlobals());

function withRoomFor(characters, items = {}) {
  const methods = {
    getItem: (key) => stored[key] ?? null,
    removeItem: (key) => Reflect.deleteProperty(stored, key),
    setItem(key, text) {
      if (text.length > characters) throw new DOMException('Full.', 'QuotaExceededError');
      stored[key] = text;
    },
  };
  const stored = Object.assign(Object.create(methods), items);
  vi.stubGlobal('localStorage', stored);
  return new WebStorage('localStorage');
}

test('a value that does not fit serves this page, and the last that did serves the next', () => {
  const storage = withRoomFor(5);
  expect([storage.set('a', 'old'), storage.set('a', 'far too long')]).toEqual([true, false]);
  expect([storage.get('a'), new WebStorage('localStorage').get('a')]).toEqual(['far too long', 'old']);
  expect([storage.set('a', 'new'), storage.get('a')]).toEqual([true, 'new']);
});

test('a key is listed once, wherever its value is, until it is removed', () => {
  const storage = withRoomFor(0, { 'x.b': '1', 'x.c': '{', other: '1' });
  for (const key of ['x.b', 'x.a']) storage.set(key, 2);
  expect(storage.keys('x.').map((key) => [key, storage.get(key)])).toEqual([
    ['x.a', 2],
    ['x.b', 2],
    ['x.c', undefined],
  ]);
  storage.set('x.b', undefined);
  expect(storage.keys('x.')).toEqual(['x.a', 'x.c']);
});
