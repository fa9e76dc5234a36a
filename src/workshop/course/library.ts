import { openDB, type IDBPDatabase } from 'idb';
import * as z from 'zod';
import { bytesOf } from '../../../common/encodings';
import { hashOf } from '../../harness/log/blob';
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

async function inDatabase<Result>(use: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
  const database = await openDB('tabwright-courses', 1, {
    upgrade: (fresh) => fresh.createObjectStore('courses'),
  });
  return use(database).finally(() => database.close());
}

/** From its title, so that a corrected edition takes the place of the old one and keeps its progress. */
export function courseId(title: string): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return [...words.slice(0, 4), hashOf(bytesOf(title)).slice(0, 6)].join('-');
}

export async function courseIds(): Promise<string[]> {
  const stored = await inDatabase((database) => database.getAllKeys('courses')).catch(() => []);
  return [...new Set([...BUILT_IN, ...stored.map(String), ...opened.keys()])];
}

export async function findCourse(id: string): Promise<Course> {
  if (BUILT_IN.includes(id)) {
    const course = builtIn.get(id) ?? courseOf(id, onServer(new URL(`courses/${id}/`, document.baseURI)));
    builtIn.set(id, course);
    course.catch(() => builtIn.delete(id));
    return course;
  }
  const stored =
    opened.get(id) ?? (await inDatabase((database) => database.get('courses', id)).catch(() => {}));
  if (!stored)
    throw new Error('This browser does not have that course. Open it from its zip or its address first.');
  return courseOf(id, inFiles(Files.parse(stored)));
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
  opened.set(id, files);
  const stored = await inDatabase((database) => database.put('courses', files, id)).then(
    () => true,
    () => false,
  );
  return { id, title: outline.title, stored };
}

/** The learner's progress in it stays. */
export async function removeCourse(id: string): Promise<void> {
  opened.delete(id);
  await inDatabase((database) => database.delete('courses', id)).catch(() => {});
}
