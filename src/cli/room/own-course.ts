import fs from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { unescaped } from '../../../common/addresses';
import { UsageError } from '../usage';
import { pathOf, refuse, type Routes } from './http';

const FOLDER = '/own-course/';
const ZIP = '/own-course.zip';

/** The names that the course format reads. Whatever else lies in the folder, such as marks, is not served. */
const COURSE_FILE =
  /^(course\.md|shared\.ts|.+\/(lesson\.md|(scene|checks|starter|solution|wrong|alternative)\.ts))$/i;

/**
 * Serves a course's folder or zip, at an address for config.json. It is read at each request, so an instructor
 * can mend a lesson during the class.
 */
export async function serveCourse(given: string): Promise<{ address: string; routes: Routes }> {
  const place = /^course\.md$/i.test(basename(given)) ? dirname(given) : given;
  const path = await fs.realpath(place).catch(() => undefined);
  if (!path)
    throw new UsageError(
      `There is no course ${given}. Give a folder, a zip, an address or a built-in course's name.`,
    );

  if ((await fs.stat(path)).isFile()) {
    if (!/\.zip$/i.test(path))
      throw new UsageError(`--course needs a folder or a zip, and ${given} is neither.`);
    return { address: `.${ZIP}`, routes: fileRoutes(ZIP, async () => path) };
  }
  if (!(await fs.readdir(path)).some((name) => /^course\.md$/i.test(name)))
    throw new UsageError(`${given} has no course.md, so it is not a course.`);
  return { address: `.${FOLDER}`, routes: fileRoutes(FOLDER, (wanted) => courseFileIn(path, wanted)) };
}

/** Names match in any letter case, as they do when the folder is opened in the app. */
async function courseFileIn(folder: string, wanted: string): Promise<string | undefined> {
  if (!COURSE_FILE.test(wanted)) return undefined;
  const spelling = (name: string): string => name.normalize().toLowerCase();
  let path = folder;
  for (const part of wanted.split('/')) {
    const names = await fs.readdir(path);
    const name = names.includes(part) ? part : names.find((each) => spelling(each) === spelling(part));
    if (name === undefined) return undefined;
    path = join(path, name);
  }
  // A link may lead anywhere.
  return relative(folder, await fs.realpath(path)).split(sep)[0] === '..' ? undefined : path;
}

function fileRoutes(prefix: string, find: (rest: string) => Promise<string | undefined>): Routes {
  return (request, response) => {
    if (!pathOf(request).startsWith(prefix)) return undefined;
    return find(unescaped(pathOf(request).slice(prefix.length)))
      .then((path) => fs.readFile(path ?? ''))
      .then(
        (bytes) => void response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(bytes),
        () => refuse(response, 404, 'The course has no such file.'),
      );
  };
}
