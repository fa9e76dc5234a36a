import { expect, test } from 'vitest';
import { SourcePlaces } from '../../../runtime/preview/source-places';
import { allOf, historyOf } from '../../../src/harness/log/tree';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { makeLink } from '../../../src/share/link/make-link';
import { openLink, readLink } from '../../../src/share/link/open-link';
import { reportText } from '../../../src/tools/browsing/report';
import { diskSandbox } from '../../support/disk-sandbox';
import { call, hosted, replies } from '../../support/hosted';
import { newStore } from '../../support/stored-session';

const REPORT = { address: '/', title: '', outline: ['Hello'], messages: [], pending: [] };
const FILES = { 'index.html': '', 'my site/index.html': '', 'private.html': '', '.hidden/a.html': '' };

/** The real tool and policy, on a browser that only records what it is asked. The real one needs Chromium. */
async function browsing(inputs, { leak, picture, ...options } = {}) {
  const asked = [];
  const browser = {
    leak: async () => leak,
    act: async (request) => (
      asked.push(request),
      { ...REPORT, ...(request.action === 'screenshot' && { picture }) }
    ),
  };
  const script = replies(...inputs.map((input) => call('browser', input)));
  const session = await hosted({
    files: FILES,
    script,
    sandbox: { ...diskSandbox(), browser },
    answer: () => ({ answer: 'once' }),
    ...options,
  });
  await session.run();
  return Object.assign(session, { asked });
}
const open = (url = 'index.html') => ({ action: 'open', url });

test('open takes a port or a file, however a model writes it, and nothing else', async () => {
  const taken = {
    'http://localhost:5173/a?b#c': [5173, '/a?b#c'],
    '127.0.0.1:3000': [3000, '/'],
    '8080': [8080, '/'],
    './index.html?q=1': ['index.html', '/index.html?q=1'],
    'file:///workspace/my%20site/': ['my site/index.html', '/my%20site/index.html'],
    '/about': [undefined, '/about'],
  };
  const refused = [
    'https://shop.example',
    '//shop.example',
    'javascript:1',
    '../index.html',
    '.hidden/a.html',
    'gone.html',
    'private.html',
  ];
  const rules = [
    { effect: 'deny', tool: 'read_file', path: 'private.html' },
    { effect: 'deny', tool: 'write_file', path: 'index.html' },
  ];
  const session = await browsing(
    [...refused, ...Object.keys(taken)].map((url) => open(url)),
    { settings: { rules } },
  );
  expect(session.asked.map(({ source, path }) => [source, path])).toEqual(Object.values(taken));
});

test.each([
  ['auto', undefined, 0, 3],
  ['auto', 'It can leak.', 1, 3],
  ['auto-edit', undefined, 2, 3],
  ['read-only', 'It can leak.', 0, 0],
])(
  'in %s mode, with the leak %j, open, read and click ask %i times and %i are done',
  async (mode, leak, questions, done) => {
    const session = await browsing([open(), { action: 'read' }, { action: 'click', target: 'e1' }], {
      leak,
      settings: { mode },
    });
    expect([session.questions.length, session.asked.length]).toEqual([questions, done]);
    if (leak && questions) expect(session.questions[0].decision.reason).toBe(leak);
  },
);

test('a model that cannot see is told to read', async () => {
  const session = await browsing([open(), { action: 'screenshot' }], { info: { images: false } });
  expect(session.results()[1]).toContain('Use read');
});

test.each([300, 60_000])(
  'a screenshot of %i bytes is in a link only if its sender includes it',
  async (size) => {
    const bytes = crypto.getRandomValues(new Uint8Array(size));
    const { store, id } = await browsing([open(), { action: 'screenshot' }], {
      picture: { bytes, mediaType: 'image/jpeg' },
    });
    const request = {
      kind: 'run',
      record: await store.getSession(id),
      history: historyOf(await store.readEntries(id)),
      secrets: 'leave-out',
    };

    for (const withScreenshots of [false, true]) {
      const made = await makeLink(store, { ...request, withScreenshots });
      const theirs = newStore();
      const entries = await theirs.readEntries(await openLink(theirs, readLink(made.token), 'refused'));
      const body = await bodyOf(
        allOf(entries, 'request').at(-1),
        entries,
        async (hash) => (await theirs.readBlobs([hash]))[0],
      );
      const picture = Buffer.from(bytes).toString('base64');
      expect(made.screenshots).toBe(1);
      expect(JSON.stringify(readLink(made.token)).includes(picture)).toBe(withScreenshots);
      expect(JSON.stringify(body).includes(picture)).toBe(withScreenshots);
      expect(allOf(entries, 'result')[1].images?.length).toBe(withScreenshots ? 1 : undefined);
    }
  },
);

test('a report gives the whole outline where that is shorter than what changed, and counts what it leaves out', () => {
  const messages = Array.from({ length: 12 }, (_, index) => ({
    level: 'error',
    text: `E${index}`,
    count: 2,
  }));
  const text = reportText({ ...REPORT, before: ['All', 'of this', 'went away'], messages }, false);
  expect(text).toMatch(/^Page: \/\nHello\nErrors:\nE0 ×2\n.*E9 ×2\n\[2 more left out\.\]$/s);
});

test('a place is the first line of a stack that is the project’s own, through its source map', async () => {
  const map = { version: 3, sources: ['App.jsx'], mappings: ';AAIA' };
  const places = new SourcePlaces(
    async () => `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`,
  );
  const [library, own] = [
    'https://a.invalid/node_modules/.vite/deps/react.js?v=1:9:1',
    'https://a.invalid/src/App.jsx?t=2:2:7',
  ];
  expect(
    await places.locate(
      `Error: see https://a.invalid/x.js:1:1\n    at f (${library})\n    at async g (${own})`,
    ),
  ).toBe('src/App.jsx:5');
  expect(await places.locate(`f@${library}\ng@${own}`)).toBe('src/App.jsx:5');
});
