// Links, exports and zips of the kinds that `npm run fuzz` found fault with.
import { createHash } from 'node:crypto';
import { deflateRawSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bodyOf } from '../../../src/harness/log/wire-delta';
import { gunzip } from '../../../runtime/shell/gunzip';
import { openLink, readLink } from '../../../src/share/link/open-link';
import { packToken } from '../../../src/share/link/token';
import { surveyProject } from '../../../src/projects/survey';
import { readExport } from '../../../src/share/sessions/read-export';
import { openZip } from '../../../src/projects/zip/read-zip';
import { zipOf } from '../../fuzz/archives';
import { newStore } from '../../support/stored-session';

const DEEP = '['.repeat(50_000) + ']'.repeat(50_000);
const HEADER = '{"format":"tabwright-sessions","version":1}\n';
const LONG_PATHS = ['a'.repeat(256), `${'a/'.repeat(100)}a`, `${'a'.repeat(200)}/`.repeat(20) + 'a'];

const playground = (files) => packToken({ kind: 'playground', project: 'p', files });
const run = (logs) => packToken({ kind: 'run', project: 'p', logs, blobs: [] });
const zipFile = (members) => new File([zipOf(members, 0)], 'x.zip');

function tokenOf(text: string): string {
  const checksum = createHash('sha256').update(text).digest('hex').slice(0, 8);
  const data = deflateRawSync(text).toString('base64url') + checksum;
  return `1.0.${data.length.toString(36)}.${data}`;
}

test.each([
  ['what is not JSON', tokenOf('{"kind":')],
  [
    'JSON that nests deeply',
    tokenOf(`{"kind":"run","project":"p","blobs":[],"logs":[{"entries":[{"time":0,"a":${DEEP}}]}]}`),
  ],
  ...['é===', 'A', 'A=AA'].map((base64) => [
    `the base64 ${base64}`,
    packToken({ kind: 'run', project: 'p', logs: [{ entries: [] }], blobs: [{ base64 }] }),
  ]),
  ['a file with bad base64', playground([{ path: 'a', base64: 'é===' }])],
  ...LONG_PATHS.map((path) => [`a path of ${path.length} characters`, playground([{ path, text: '' }])]),
  ['too many logs', run(Array(1001).fill({ entries: [] }))],
  ['too many entries', run(Array(2).fill({ entries: Array(50_001).fill({ time: 0 }) }))],
])('a link that holds %s is refused', (_, token) => {
  expect(() => readLink(token)).toThrow('This link holds something that Tabwright cannot open');
});

test("a link's times stay dates, however they add up", async () => {
  const store = newStore();
  const entries = [3e15, 3e15, 1e308].map((time) => ({ time, type: 'user', text: 'hello' }));
  const id = await openLink(store, readLink(run([{ entries }])), 'refused');
  expect((await store.readEntries(id)).slice(0, 3).map(({ time }) => time)).toEqual([3e15, 3e15, 3e15]);
});

test('a request whose stored part is not JSON is reported as damaged', async () => {
  const request = { body: { base: null, frame: 'hash', messages: [] } };
  await expect(bodyOf(request, [], async () => Buffer.from('{"cut'))).rejects.toThrow('is damaged');
});

test.each([
  ['a time that is no date', '"time":1e308,"type":"user","text":""'],
  [
    'an endless duration',
    '"time":0,"type":"result","callId":"","tool":"","status":"ok","text":"","details":{},"durationMs":1e308',
  ],
  [
    'a NUL in a path',
    '"time":0,"type":"checkpoint","by":"user","changes":[{"path":"a\\u0000","record":null}]',
  ],
  ['deep nesting', `"time":0,"type":"user","text":"","more":${DEEP}`],
])('an exported entry with %s is imported as damaged', async (_, fields) => {
  const { sessions } = await readExport(new File([`${HEADER}{"id":"a","parent":null,${fields}}`], 'x.jsonl'));
  expect(sessions[0].entries).toMatchObject([{ id: 'a', type: 'damaged', time: 0 }]);
});

test('an export of too many sessions, or with an endless line, is refused', async () => {
  const many = new File([HEADER, '{"session":"a"}\n'.repeat(10_001)], 'x.jsonl');
  await expect(readExport(many)).rejects.toThrow('over 10,000 sessions');
  const piece = new Blob([Buffer.alloc(2 ** 22, 'a')]);
  const endless = { name: 'x.jsonl', size: 2 ** 30, slice: () => piece };
  await expect(readExport(endless)).rejects.toThrow('a line of over 400 MB');
});

test.each(LONG_PATHS.map((path) => [path.length, path]))(
  'a zip with a path of %i characters is refused in a few words',
  async (_, name) => {
    await expect(openZip(zipFile([{ name, text: '' }]))).rejects.toThrow(
      /^x.zip .{0,250} too long or too deep/,
    );
  },
);

test('a .gitignore pattern that would take for ever is passed over, and the rest apply', async () => {
  const text = `${'**/a/'.repeat(12)}b\n${'x[z]'.repeat(50_000)}\n*.log\n`;
  const names = [`${'a/'.repeat(40)}c`, 'out.log'];
  const zip = zipFile([{ name: '.gitignore', text }, ...names.map((name) => ({ name, text: '' }))]);
  expect((await surveyProject(await openZip(zip))).skipped).toMatchObject([{ path: 'out.log' }]);
});

test('damaged gzip data is refused in plain words', () => {
  const whole = gzipSync('hello '.repeat(100));
  for (const bytes of [
    whole.subarray(0, 15),
    Buffer.from(whole).fill(255, 10),
    Buffer.from(whole).fill(1, 2, 3),
    whole.subarray(0, -4),
    Buffer.from(gzipSync('hello', { level: 0 })).fill('j', 15, 16),
    Buffer.concat([whole, whole.subarray(0, 20)]),
  ]) {
    expect(() => gunzip(bytes)).toThrow('the compressed data is damaged or cut short');
  }
});

test('gzip files that were joined, or padded with zeros, are read whole', () => {
  const joined = Buffer.concat([gzipSync('one '), gzipSync(''), gzipSync('two'), Buffer.alloc(512)]);
  expect(Buffer.from(gunzip(joined)).toString()).toBe('one two');
});

test('gzip data that unpacks to more than 256 MB is refused', () => {
  const bomb = Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20))));
  expect(() => gunzip(bomb)).toThrow('more than 256 MB');
});
