import { afterEach, expect, test, vi } from 'vitest';
import { packToken } from '../../../src/share/link/token';
import { fetchArriving } from '../../../src/share/link/fetch-shared';
import { readSurveyed, surveyProject } from '../../../src/projects/survey';

afterEach(() => vi.unstubAllGlobals());

/** Opens an address against a stand-in for the web, which answers as GitHub's documentation says. */
async function open(from, answers) {
  vi.stubGlobal('navigator', { onLine: true });
  vi.stubGlobal('location', new URL('https://app.example/'));
  vi.stubGlobal('fetch', async (url) => {
    const answer = answers[url.replace('https://', '')];
    if (answer instanceof Error) throw answer;
    if (answer instanceof Response) return answer;
    return answer === undefined
      ? new Response('', { status: 404 })
      : new Response(answer.at ? answer : JSON.stringify(answer));
  });
  const fetched = await fetchArriving({ from });
  if (fetched.kind !== 'project') return fetched;
  const { files } = await readSurveyed((await surveyProject(fetched.offer.source)).found);
  const shown = ({ bytes, executable, target }) =>
    target ?? (bytes && new TextDecoder().decode(bytes) + (executable ? '*' : ''));
  return Object.fromEntries(
    files.filter(({ node }) => node.kind !== 'folder').map(({ path, node }) => [path, shown(node)]),
  );
}

const TREES = 'api.github.com/repos/o/r/git/trees';
const RAW = 'raw.githubusercontent.com/o/r';
const blob = (path, mode = '100644') => ({ path, mode, type: 'blob', sha: 'b', size: 1 });
const tree = (...items) => ({ truncated: false, tree: items });

test.each([
  'https://github.com/o/r',
  'github.com/o/r.git',
  ' git@github.com:o/r.git ',
  'https://www.github.com/o/r/issues/1',
])('%s opens the repository', async (address) => {
  const files = await open(address, {
    [`${TREES}/HEAD?recursive=1`]: tree(blob('a #1.js'), blob('run', '100755'), blob('link', '120000')),
    [`${RAW}/HEAD/a%20%231.js`]: 'A',
    [`${RAW}/HEAD/run`]: 'R',
    [`${RAW}/HEAD/link`]: 'run',
  });
  expect(files).toEqual({ 'a #1.js': 'A', run: 'R*', link: 'run' });
});

test('a folder opens, on a branch with a slash in its name', async () => {
  const files = await open('https://github.com/o/r/tree/fix/one/lib', {
    [`${TREES}/fix/one?recursive=1`]: tree(blob('lib/a.js'), blob('library.js')),
    [`${RAW}/fix/one/lib/a.js`]: 'A',
  });
  expect(files).toEqual({ 'a.js': 'A' });
});

test('a listing that is cut short opens nothing, but a folder in that repository does open', async () => {
  const answers = {
    [`${TREES}/main?recursive=1`]: { truncated: true, tree: [blob('some.js')] },
    [`${TREES}/main`]: tree({ path: 'lib', mode: '040000', type: 'tree', sha: 'abc' }),
    [`${TREES}/abc?recursive=1`]: tree(blob('a.js')),
    [`${RAW}/main/lib/a.js`]: 'A',
  };
  await expect(open('github.com/o/r/tree/main', answers)).rejects.toThrow('cut the list of files short');
  expect(await open('github.com/o/r/tree/main/lib', answers)).toEqual({ 'a.js': 'A' });
});

test('a gist opens, with a truncated file fetched whole', async () => {
  const files = {
    'a.js': { size: 1, content: 'A', raw_url: 'https://gist.example/a' },
    'big.js': { size: 5, content: 'WHO', truncated: true, raw_url: 'https://gist.example/big' },
  };
  const answers = { 'api.github.com/gists/abc123': { files }, 'gist.example/big': 'WHOLE' };
  expect(await open('https://gist.github.com/o/abc123#file-a-js', answers)).toEqual({
    'a.js': 'A',
    'big.js': 'WHOLE',
  });
});

test('a rate limit says how long to wait, and a missing repository what else to try', async () => {
  const headers = {
    'x-ratelimit-remaining': '0',
    'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + 20 * 60),
  };
  const limited = { [`${TREES}/HEAD?recursive=1`]: new Response('', { status: 403, headers }) };
  await expect(open('github.com/o/r', limited)).rejects.toThrow(/rate limit.*Try again in \d+ min/);
  await expect(open('github.com/o/r', {})).rejects.toThrow('For a private one, download it as a zip');
});

test('a listing that never ends is refused', async () => {
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20)) });
  const answers = { [`${TREES}/HEAD?recursive=1`]: new Response(endless) };
  await expect(open('github.com/o/r', answers)).rejects.toThrow('larger than 64 MB');
});

test('a hosted file opens however it was saved, and anything else says what it is not', async () => {
  const token = packToken({ some: 'value' });
  expect(await open('https://host.example/f', { 'host.example/f': `\uFEFF${token}\r\n` })).toEqual({
    kind: 'link',
    token,
  });
  await expect(open('https://host.example/f', { 'host.example/f': '<html>' })).rejects.toThrow(
    "the file's raw address",
  );
  await expect(open('https://host.example/f', { 'host.example/f': new TypeError() })).rejects.toThrow('CORS');
  await expect(open('javascript:alert(1)', {})).rejects.toThrow('not a web address');
});

test.each([
  ['archive/refs/heads/fix/one.zip', 'fix/one'],
  ['archive/refs/tags/v1.2.tar.gz', 'v1.2'],
  ['archive/abc1234.zip', 'abc1234'],
  ['zipball/next', 'next'],
  ['releases/tag/v1.2', 'v1.2'],
  ['releases/latest', 'v9'],
  ['commits/next', 'next'],
  ['blame/next/a.js', 'next'],
  ['pull/7', 'f00d'],
  ['pull/7/files', 'f00d'],
  ['pull/7/commits/abc1234', 'abc1234'],
])('/%s opens %s, and not the default branch', async (path, ref) => {
  const files = await open(`https://github.com/o/r/${path}`, {
    'api.github.com/repos/o/r/pulls/7': { head: { sha: 'f00d' } },
    'api.github.com/repos/o/r/releases/latest': { tag_name: 'v9' },
    [`${TREES}/${ref}?recursive=1`]: tree(blob('a.js')),
    [`${RAW}/${ref}/a.js`]: 'A',
  });
  expect(files).toEqual({ 'a.js': 'A' });
});

test.each([
  ['releases/download/v1/starter.zip', 'Download the file'],
  ['releases/latest/download/starter.zip', 'Download the file'],
  ['compare/main...next', 'names no files'],
  ['actions/runs/1/artifacts/2', 'names no files'],
  ['pull/8', 'no public pull request 8'],
  ['archive/gone.zip', 'no public repository or branch'],
])('/%s is refused', async (path, reason) => {
  await expect(
    open(`https://github.com/o/r/${path}`, { [`${TREES}/HEAD?recursive=1`]: tree(blob('a')) }),
  ).rejects.toThrow(reason);
});

test('/raw/ opens the file itself', async () => {
  const token = packToken({ some: 'value' });
  const answers = { [`${RAW}/refs/heads/main/lesson.txt`]: token };
  expect(await open('https://github.com/o/r/raw/refs/heads/main/lesson.txt', answers)).toEqual({
    kind: 'link',
    token,
  });
});

test('files come a few at a time, wait out a 429, and are not fetched again after a failure', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `${index}.js`);
  const refusals = { '3.js': ['0', '0'], '30.js': ['3600'] };
  const [served, load] = [[], { now: 0, most: 0 }];
  vi.stubGlobal('location', new URL('https://app.example/'));
  vi.stubGlobal('fetch', async (url) => {
    if (url.includes(TREES)) return Response.json(tree(...names.map((name) => blob(name))));
    load.most = Math.max(load.most, ++load.now);
    await new Promise(setImmediate);
    load.now--;
    const name = url.split('/').at(-1);
    const wait = refusals[name]?.shift();
    if (wait) return new Response('', { status: 429, headers: { 'retry-after': wait } });
    served.push(name);
    return new Response('A');
  });
  const { found } = await surveyProject((await fetchArriving({ from: 'github.com/o/r' })).offer.source);
  await expect(readSurveyed(found)).rejects.toThrow('Try again in 60 min');
  // Pressing Open again takes longer than the first try's last downloads.
  await vi.waitFor(() => expect(load.now).toBe(0), 30_000);
  expect((await readSurveyed(found)).files).toHaveLength(40);
  expect(served.sort()).toEqual(names.sort());
  expect(load.most).toBe(6);
});
