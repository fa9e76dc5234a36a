import * as z from 'zod';
import { packToken, unpackToken } from '../share/link/token';
import { readWhole, type Lesson } from './course/course';
import { BUILT_IN, courseId, courseOf, findCourse, findLesson, type Course } from './course/library';
import { inFiles } from './course/places';
import { Progress } from './progress';

const LessonLink = z.object({
  kind: z.literal('lesson'),
  /** The id of a course that ships with the app, or else the files of a course of this one lesson. */
  course: z.union([z.string(), z.record(z.string(), z.string())]),
  lesson: z.string(),
  state: Progress.pick({ code: true, predicted: true, tested: true, hints: true }),
});

export interface OpenLesson {
  course: Course;
  lesson: Lesson;
  /** Set where it came in a link. */
  shared?: Progress;
}

/** A token for a lesson as it now stands. It carries the lesson too, unless the recipient is sure to have it. */
export async function packLesson({ course, lesson }: OpenLesson, progress: Progress): Promise<string> {
  const manifest = `---\ntitle: ${JSON.stringify(course.title)}\nlessons: [${JSON.stringify(lesson.folder)}]\n---\n`;
  const alone = async (): Promise<Record<string, string>> =>
    (await readWhole(async (path) => (path === 'course.md' ? manifest : course.read(path)))).files;
  const named = BUILT_IN.includes(course.id) ? course.id : await alone();
  return packToken(
    LessonLink.parse({ kind: 'lesson', course: named, lesson: lesson.folder, state: progress }),
  );
}

export async function unpackLesson(token: string): Promise<OpenLesson> {
  const { data: link } = LessonLink.safeParse(unpackToken(token));
  if (!link) throw new Error('This link does not hold a lesson. Ask its sender for it again.');
  const course = typeof link.course === 'string' ? await findCourse(link.course) : await carried(link.course);
  return { course, lesson: await findLesson(course, link.lesson), shared: Progress.parse(link.state) };
}

async function carried(files: Record<string, string>): Promise<Course> {
  const course = await courseOf('', inFiles(files));
  return { ...course, id: courseId(course.title) };
}
