import { createServer } from 'node:http';
import { strToU8, zipSync } from 'fflate';
import { afterAll, expect, test } from 'vitest';
import { openedFile } from '../../../src/projects/source';
import { openZip } from '../../../src/projects/zip/read-zip';
import { readWhole } from '../../../src/workshop/course/course';
import { atAddress, inDrop } from '../../../src/workshop/course/places';
import { filesIn, SAMPLE_COURSE } from '../../support/courses';

const FILES = filesIn(SAMPLE_COURSE);
const ZIP = zipSync(Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, strToU8(text)])));
const NO_COURSE = 'A course is a folder that holds it, or a zip of that folder.';

const titleOf = async (place) => (await readWhole(await place)).outline.title;

const server = createServer(({ url }, response) => {
  const path = url.replace(/\?.*/, '');
  const body =
    { '/course.zip': ZIP, '/download': ZIP, '/page': '<html>' }[path] ?? FILES[path.replace('/folder/', '')];
  response.writeHead(body ? 200 : 404).end(body);
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
afterAll(() => server.close());
const at = (path) => atAddress(`http://127.0.0.1:${server.address().port}/${path}`);

test.each(['course.zip?dl=1', 'download?id=3', 'folder', 'folder/', 'folder/course.md'])(
  'a course is found at /%s',
  async (path) => {
    expect(await titleOf(at(path))).toBe('Careful agents');
  },
);

test.each(['page', 'nothing'])('the address /%s is refused with what a course is', async (path) => {
  await expect(titleOf(at(path))).rejects.toThrow(NO_COURSE);
});

const dropped = (file) => ({
  file,
  source: { kind: 'file', name: file.name, open: async () => openedFile(file) },
});

test('a drop may be the zip, the folder, or all that the folder holds', async () => {
  const zip = new File([ZIP], 'Course.ZIP');
  const folder = await openZip(zip);
  const drops = [[dropped(zip)], [{ source: folder }], (await folder.list()).map((source) => ({ source }))];
  for (const drop of drops) expect(await titleOf(inDrop(drop))).toBe('Careful agents');
});

test('any other file that is dropped is refused with what a course is', async () => {
  await expect(titleOf(inDrop([dropped(new File(['{}'], 'ada.progress.json'))]))).rejects.toThrow(NO_COURSE);
});
