import * as z from 'zod';
import { bytesOf } from '../../../common/encodings';
import { hashOf } from '../../harness/log/blob';
import { inStore } from '../database';
import {
  readLesson,
  readOutline,
  readWhole,
  type Heading,
  type Lesson,
  type Outline,
  type ReadFile,
} from './course';
import { inFiles, onServer } from './places';

/** The folders in public/courses. */
export const BUILT_IN = ['build-a-harness', 'break-it'];

export interface Course extends Outline {
  id: string;
  read: ReadFile;
}

const Files = z.record(z.string(), z.string());

/** Courses opened in this tab, which is all that there is where the browser stores nothing. */
const opened = new Map<string, Record<string, string>>();
const builtIn = new Map<string, Promise<Course>>();

const inCourses = inStore('tabwright-courses', 'courses');

/** From its title, so that a corrected edition takes the place of the old one and keeps its progress. */
export function courseId(title: string): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return [...words.slice(0, 4), hashOf(bytesOf(title)).slice(0, 6)].join('-');
}

export async function courseIds(): Promise<string[]> {
  const stored = await inCourses((store) => store.getAllKeys()).catch(() => []);
  return [...new Set([...BUILT_IN, ...stored.map(String), ...opened.keys()])];
}

export async function findCourse(id: string): Promise<Course> {
  if (BUILT_IN.includes(id)) {
    const course =
      builtIn.get(id) ?? courseOf(id, readOnce(onServer(new URL(`courses/${id}/`, document.baseURI))));
    builtIn.set(id, course);
    course.catch(() => builtIn.delete(id));
    return course;
  }
  const stored = await filesOf(id);
  if (!stored)
    throw new Error('This browser does not have that course. Open it from its zip or its address first.');
  return courseOf(id, inFiles(Files.parse(stored)));
}

/** So that a lesson which has been read opens again when the wifi is down. */
function readOnce(read: ReadFile): ReadFile {
  const known = new Map<string, string | undefined>();
  return async (path) => {
    if (!known.has(path)) known.set(path, await read(path));
    return known.get(path);
  };
}

async function filesOf(id: string): Promise<unknown> {
  return opened.get(id) ?? inCourses((store) => store.get(id)).catch(() => {});
}

export async function courseOf(id: string, read: ReadFile): Promise<Course> {
  return { id, read, ...(await readOutline(read)) };
}

export async function findLesson(course: Course, folder: string): Promise<Lesson> {
  const heading: Heading | undefined = course.lessons.find((lesson) => lesson.folder === folder);
  if (!heading) throw new Error(`“${course.title}” has no lesson ${folder}.`);
  return readLesson(course.read, heading);
}

/** Keeps a copy of a whole course, so that it works offline. Nothing is kept of a faulty one. */
export async function addCourse(read: ReadFile): Promise<{ id: string; title: string; stored: boolean }> {
  const { outline, files } = await readWhole(read);
  const id = courseId(outline.title);
  return { id, title: outline.title, stored: await keep(id, files) };
}

function keep(id: string, files: Record<string, string>): Promise<boolean> {
  opened.set(id, files);
  return inCourses((store) => store.put(files, id)).then(
    () => true,
    () => false,
  );
}

/** The learner's progress in it stays. Answers with the way to put it back. */
export async function removeCourse(id: string): Promise<() => Promise<unknown>> {
  const files = await filesOf(id);
  opened.delete(id);
  await inCourses((store) => store.delete(id)).catch(() => {});
  // An edition that has been opened since is the newer one.
  return async () => (await filesOf(id)) ?? keep(id, Files.parse(files));
}
