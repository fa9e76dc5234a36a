import { expect, test } from 'vitest';
import { get } from '../../../runtime/preview/protocol';
import { Site } from '../../../runtime/preview/site';
import { pagesAmong } from '../../../runtime/preview/static-files';

const answering = (status, ...headers) =>
  new Site(async () => ({ status, headers, body: new Uint8Array() }), 80);

test('a redirect off the site, or in a circle, is an error that says so', async () => {
  await expect(answering(302, ['Location', '//other.example/']).load(get('/'))).rejects.toThrow('no network');
  await expect(answering(302, ['Location', '/']).load(get('/'))).rejects.toThrow('in a circle');
});

test('an expired cookie is dropped', async () => {
  const lines = ['a=1', 'b=2', 'c=3', 'a=; Max-Age=0', 'b=; Expires=Thu, 01 Jan 1970 00:00:00 GMT'];
  const site = answering(200, ...lines.map((line) => ['Set-Cookie', line]));
  await site.load(get('/'));
  expect([...site.cookies]).toEqual([['c', '3']]);
});

test('the front page comes first, whatever its letter case', () => {
  const paths = [
    'docs/index.html',
    'about.htm',
    'INDEX.HTML',
    '.cache/a.html',
    'node_modules/x/a.html',
    'a.js',
  ];
  expect(pagesAmong(paths)).toEqual(['INDEX.HTML', 'about.htm', 'docs/index.html']);
});
