import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { holdSession } from '../../../src/store/writer-lock';
import { storedSession } from '../../support/stored-session';

// As on plain HTTP. The browser tests cover Web Locks.
beforeEach(() => vi.stubGlobal('navigator', {}));
const holds = [];
afterEach(() => holds.splice(0).forEach((hold) => hold.release()));

function openTab({ store, id }) {
  const tab = { role: undefined, token: undefined };
  const hold = holdSession(store, id, {
    onWriter: (token) => Object.assign(tab, { role: 'writer', token }),
    onFollower: () => (tab.role = 'follower'),
  });
  holds.push(hold);
  return Object.assign(tab, hold);
}

const rolesOf = (...tabs) => expect.poll(() => tabs.map(({ role }) => role).sort(), { timeout: 30_000 });

test('a second tab follows, and takes over when the first lets go', async () => {
  const session = await storedSession([]);
  const first = openTab(session);
  await rolesOf(first).toEqual(['writer']);
  const second = openTab(session);
  await rolesOf(second).toEqual(['follower']);
  expect(await session.store.isWriter(session.id, first.token)).toBe(true);
  first.release();
  await rolesOf(second).toEqual(['writer']);
  expect(await session.store.isWriter(session.id, first.token)).toBe(false);
});

test('of tabs that open at the same moment, just one ends up writing', async () => {
  const session = await storedSession([]);
  const tabs = [openTab(session), openTab(session), openTab(session)];
  await rolesOf(...tabs).toEqual(['follower', 'follower', 'writer']);
  expect(await session.store.isWriter(session.id, tabs.find(({ role }) => role === 'writer').token)).toBe(
    true,
  );
});
