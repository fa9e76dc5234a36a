import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { joinBatches } from '../../../common/batches';
import { createSession } from '../../../src/projects/new-session';
import { storedFiles } from '../../../src/store/stored-files';
import { openZip } from '../../../src/projects/zip/read-zip';
import { openProject } from '../../../src/projects/open-project';
import { fromPaths } from '../../../src/projects/source';
import { readSurveyed, surveyProject } from '../../../src/projects/survey';
import { zipOf } from '../../../src/projects/zip/write-zip';
import { BINARY, file, filesFrom, folder, link, textsOf } from '../../support/files';
import { newStore, storedSession } from '../../support/stored-session';

const zipped = (texts) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(text)]))),
  );

async function unzip(bytes) {
  const source = await openZip(new File([bytes], 'shop.zip'));
  const survey = await surveyProject(source);
  if (survey.problem) throw new Error(survey.problem);
  const { files, skipped } = await readSurveyed(survey.found);
  return { name: source.name, files, skipped: [...survey.skipped, ...skipped] };
}

/** Sets a field of every entry in the central directory. */
function withField(zip, offset, value, width = 4) {
  for (let at = zip.indexOf('PK\x01\x02'); at >= 0; at = zip.indexOf('PK\x01\x02', at + 1)) {
    zip.writeUIntLE(value, at + offset, width);
  }
  return zip;
}
const [FLAGS, METHOD, CRC, SIZE] = [8, 10, 16, 24];

describe('a zip', () => {
  test('keeps every byte, executable bit, link and empty folder on its way out and in', async () => {
    const files = [
      file('__proto__', 'odd'),
      folder('empty'),
      link('latest', 'run.sh'),
      file('logo.png', BINARY),
      file('naïve 日本.txt', '\ufeffa\r\n'),
      file('nothing', ''),
      file('run.sh', '#!/bin/sh', true),
    ];
    const zip = new Uint8Array(await (await zipOf(files)).arrayBuffer());
    expect((await unzip(zip)).files).toEqual(files);
    expect(unzipSync(zip)['logo.png']).toEqual(BINARY);
  });

  test("from macOS loses its wrapper and Finder's litter, and its names keep their spelling", async () => {
    const zip = zipped({ 'app/cafe\u0301.js': 'a', 'app/.DS_Store': '', '__MACOSX/app/._cafe.js': '' });
    const { name, files } = await unzip(withField(zip, FLAGS, 0, 2));
    expect([name, textsOf(files)]).toEqual(['app', { 'cafe\u0301.js': 'a' }]);
  });

  test('from Windows may have backslashes and code page 437 names', async () => {
    const zip = zipped({ 'src\\mXller.js': 'a', 'src\\deep\\': '', 'Thumbs.db': '' }).toString('latin1');
    const { files } = await unzip(Buffer.from(zip.replaceAll('mXller', 'm\x81ller'), 'latin1'));
    expect(files).toEqual([folder('src'), folder('src/deep'), file('src/müller.js', 'a')]);
  });

  test.each(['../evil', 'a/../../evil', '..\\evil', '/etc/evil', 'C:\\evil', 'a\0b'])(
    'with the path %j is refused whole',
    (path) =>
      expect(unzip(zipped({ ok: '', [path]: 'x' }))).rejects.toThrow(/shop.zip holds .* leads outside/),
  );

  test('leaves out a link that escapes, and cannot write through one that does not', async () => {
    const { skipped } = await unzip(await zipOf([link('out', '../x'), link('root', '/etc'), file('a', '')]));
    expect(skipped.map(({ path }) => path)).toEqual(['out', 'root']);
    const { files } = await unzip(await zipOf([link('in', 'a'), file('in/b', ''), file('c', '')]));
    await expect(storedSession(files)).rejects.toThrow('two things named in');
  });

  test.each([
    ['claims too much', SIZE, 60 * 2 ** 20, 4, /larger than 1 GB/],
    ['holds more than it claims', SIZE, 10, 4, /damaged/],
    ['has a wrong checksum', CRC, 1, 4, /damaged/],
    ['is encrypted', FLAGS, 1, 2, /needs a password/],
    ['uses another method', METHOD, 14, 2, /unusual method/],
  ])('that %s is refused, with the reason', async (_, offset, value, width, reason) => {
    const zip = zipped(
      Object.fromEntries([...'abcdefghijklmnopqr'].map((name) => [name, name.repeat(50_000)])),
    );
    await expect(unzip(withField(zip, offset, value, width))).rejects.toThrow(reason);
  });

  test('that is cut or corrupted anywhere gives the true contents or a plain error', async () => {
    const whole = zipped({ 'a.txt': 'alpha '.repeat(40), 'b/c.txt': 'gamma' });
    const place = fc.nat(whole.length - 1);
    const property = fc.asyncProperty(place, fc.nat(255), fc.boolean(), async (at, byte, cut) => {
      const zip = cut ? whole.subarray(0, at) : Buffer.from(whole).fill(byte, at, at + 1);
      const outcome = await unzip(zip).catch((error) => error);
      if (outcome instanceof Error) return void expect(outcome.message).toMatch(/zip/);
      for (const text of Object.values(textsOf(outcome.files)))
        expect(text).toMatch(/^((alpha ){40}|gamma)$/);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('a folder', () => {
  const sourceOf = (texts) =>
    fromPaths(
      'shop',
      filesFrom(texts).map(({ path, node: { bytes } }) => ({
        path,
        opened: { size: bytes.length, read: async () => bytes },
      })),
    );
  const pathsIn = ({ found }) => found.filter(({ opened }) => opened).map(({ path }) => path);
  const PROJECT = {
    '.git/HEAD': '',
    '.gitignore': '*.log\n/dist/\nnode_modules\n',
    'a.log': '',
    'B.LOG': '',
    'dist/app.js': '',
    'node_modules/x/dist/x.log': '',
    'src/.gitignore': '!keep.log\n/local.js',
    'src/dist/b.js': '',
    'src/keep.log': '',
    'src/local.js': '',
  };

  test('is read as git would see it, and says what it left out', async () => {
    const survey = await surveyProject(sourceOf(PROJECT));
    expect(pathsIn(survey)).toEqual([
      '.gitignore',
      'B.LOG',
      'src/.gitignore',
      'src/dist/b.js',
      'src/keep.log',
    ]);
    expect(survey.skipped.map(({ path }) => path)).toEqual([
      '.git/',
      'a.log',
      'dist/',
      'node_modules/',
      'src/local.js',
    ]);
  });

  test('brings all of node_modules and .git when asked, whatever .gitignore says', async () => {
    const paths = pathsIn(await surveyProject(sourceOf(PROJECT), ['node_modules', '.git']));
    expect(paths).toEqual(expect.arrayContaining(['.git/HEAD', 'node_modules/x/dist/x.log']));
    expect(paths).not.toContain('a.log');
  });

  test.each([
    ['CRLF and a BOM', strToU8('\ufeff*.log\r\ndist/ \r\n')],
    ['bare CRs', strToU8('*.log\rdist/\r')],
    ['UTF-16', Buffer.from('\ufeff*.log\r\ndist/\r\n', 'utf16le')],
  ])('may have a .gitignore saved with %s', async (_, rules) => {
    const survey = await surveyProject(
      sourceOf({ '.gitignore': rules, 'a.log': '', 'dist/a': '', 'b.js': '' }),
    );
    expect(pathsIn(survey)).toEqual(['.gitignore', 'b.js']);
  });

  test('leaves out a file that is too large, without reading it', async () => {
    const source = fromPaths('shop', [{ path: 'film.mp4', opened: { size: 2 ** 30, read: null } }]);
    expect((await surveyProject(source)).skipped).toEqual([
      { path: 'film.mp4', reason: 'larger than 64 MB' },
    ]);
  });
});

test.each([
  ['folder', 'false'],
  ['zip', 'true'],
])(
  'a repository from a %s has core.filemode %s, as only a zip tells what is executable',
  async (origin, mode) => {
    const config = (value) => `[core]\n\tfilemode = ${value}\n\tbare = false\n`;
    const source = await openZip(
      new File([zipped({ '.git/config': config('true'), 'run.sh': '' })], 'a.zip'),
    );
    const [store, wanted] = [newStore(), ['.git']];
    const { record } = await openProject(
      store,
      { source, origin },
      { ...(await surveyProject(source, wanted)), wanted },
    );
    expect(textsOf(await store.readLayer(record.id))['.git/config']).toBe(config(mode));
  },
);

describe('packages that come in batches', () => {
  const start = { project: 'p', origin: 'folder', files: [file('a.js', 'a')] };

  test('are stored like any others, and come back as they now stand', async () => {
    const store = newStore();
    async function* packages() {
      yield [file('node_modules/x/old.js', 'old'), file('node_modules/y/a.js', 'first')];
      yield [{ path: 'node_modules/x', node: null }, file('node_modules/y/a.js', 'second')];
    }
    const { id } = await createSession(store, { ...start, packages: packages() });
    const files = await joinBatches(storedFiles(store, id, await store.readEntries(id)));
    expect(textsOf(files)).toEqual({ 'a.js': 'a', 'node_modules/y/a.js': 'second' });
  });

  test('leave no session behind if one cannot be read', async () => {
    const store = newStore();
    async function* packages() {
      yield [file('node_modules/x/a.js', '')];
      throw new Error('The disk went away.');
    }
    await expect(createSession(store, { ...start, packages: packages() })).rejects.toThrow('went away');
    expect(await store.listSessions()).toEqual([]);
  });
});
