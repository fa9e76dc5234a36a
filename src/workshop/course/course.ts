import * as z from 'zod';
import { isPlainPath } from '../../projects/paths';
import { Fault, type Problem } from '../run/problem';
import { PRODUCT_SLOTS, SLOT_NAMES, SLOTS, TOOL_NAMES, type Slot } from '../slots';
import { readDocument } from './document';
import { readProse, type Prose } from './prose';

/** A course's file as text with LF line ends, or undefined if there is none. */
export type ReadFile = (path: string) => Promise<string | undefined>;

export interface Outline {
  title: string;
  /** In markdown. */
  description: string;
  lessons: Heading[];
}

/** All of a lesson that its lesson.md holds. */
export interface Heading extends Prose {
  folder: string;
  /** What it is called by in the course: its folder's own number, or else its place. */
  number: number;
  title: string;
  summary: string;
  minutes?: number;
  /** The slots that the learner fills. */
  writes: Slot[];
  /** The slots that hold the product's own piece. */
  uses: Slot[];
  tools: string[];
  /** The product's files to show beside the exercise, under src/. */
  source: string[];
  sourceLine: number;
}

export interface Lesson extends Heading {
  /** The course's own TypeScript for this lesson, by path. */
  code: Record<string, string>;
  answers: { starter: string; solution: string; wrong?: string; alternative?: string };
}

/** A course with faults, all of which are listed. */
export class CourseError extends Error {
  constructor(readonly problems: Problem[]) {
    super(new Fault(problems[0] ?? { message: 'The course is faulty.' }).message);
  }
}

const MAX_LESSONS = 100;

/** `a, b` means `[a, b]`, and an empty field an empty list. */
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.split(',').flatMap((part) => part.trim() || []) : value),
    z.array(item),
  );
const filled = <Item>(list: z.ZodType<Item[]>): z.ZodType<Item[]> =>
  list.refine(({ length }) => length > 0, 'It needs at least one.');
const title = z.string().trim().min(1, 'It is empty.').max(200);

const Folder = z
  .string()
  .transform((path) =>
    path
      .trim()
      .replace(/^\.[\\/]|[\\/]$/g, '')
      .replaceAll('\\', '/')
      .normalize(),
  )
  .refine(
    (path) => isPlainPath(path) && !/[?#%:]/.test(path),
    'Name a folder inside the course, without ? # % or :.',
  );

const CourseFields = z.strictObject({
  format: z.literal('1', 'This version of Tabwright reads format 1.').optional(),
  title,
  lessons: filled(listOf(Folder))
    .refine(({ length }) => length <= MAX_LESSONS, `A course holds ${MAX_LESSONS} lessons at most.`)
    .refine((folders) => new Set(folders).size === folders.length, 'A lesson is listed twice.'),
});

const LessonFields = z.strictObject({
  title,
  summary: z.string().trim().default(''),
  minutes: z
    .string()
    .regex(/^\d+( ?min\w*)?$/, 'Give a whole number.')
    .transform((text) => parseInt(text))
    .optional(),
  writes: filled(listOf(z.enum(SLOT_NAMES))),
  uses: listOf(z.enum(PRODUCT_SLOTS)).default([...PRODUCT_SLOTS]),
  tools: listOf(z.enum(TOOL_NAMES)).default([]),
  source: listOf(z.string()).optional(),
});

/** Reads course.md and each lesson.md. */
export async function readOutline(read: ReadFile): Promise<Outline> {
  const [course] = await allOrFaults([
    required(read, 'course.md').then((text) => readDocument('course.md', text, CourseFields)),
  ]);
  const { fields, body, lineOf } = course as NonNullable<typeof course>;
  const lessons = await allOrFaults(
    fields.lessons.map(async (folder, index) => {
      const file = `${folder}/lesson.md`;
      const text = await read(file);
      if (text !== undefined) return headingOf(folder, index, text);
      throw new Fault({ file: 'course.md', line: lineOf('lessons', index), message: `There is no ${file}.` });
    }),
  );
  return { title: fields.title, description: body.trim(), lessons };
}

export async function readLesson(read: ReadFile, heading: Heading): Promise<Lesson> {
  const at = (name: string): string => `${heading.folder}/${name}.ts`;
  const [[scene = '', checks = '', starter = '', solution = ''], wrong, alternative, shared] =
    await Promise.all([
      allOrFaults(['scene', 'checks', 'starter', 'solution'].map((name) => required(read, at(name)))),
      read(at('wrong')),
      read(at('alternative')),
      read('shared.ts'),
    ]);
  return {
    ...heading,
    code: { [at('scene')]: scene, [at('checks')]: checks, ...(shared && { 'shared.ts': shared }) },
    answers: { starter, solution, wrong, alternative },
  };
}

/** Every file that belongs to the course, which is thereby known to be whole. */
export async function readWhole(
  read: ReadFile,
): Promise<{ outline: Outline; lessons: Lesson[]; files: Record<string, string> }> {
  const files = new Map<string, string>();
  const keeping: ReadFile = async (path) => {
    const text = files.get(path) ?? (await read(path));
    if (text !== undefined) files.set(path, text);
    return text;
  };
  const outline = await readOutline(keeping);
  const lessons = await allOrFaults(outline.lessons.map((heading) => readLesson(keeping, heading)));
  return { outline, lessons, files: Object.fromEntries(files) };
}

function headingOf(folder: string, index: number, text: string): Heading {
  const file = `${folder}/lesson.md`;
  const { fields, body, bodyLine, lineOf } = readDocument(file, text, LessonFields);
  const { writes, uses, source = writes.map((slot) => SLOTS[slot].source) } = fields;
  return {
    ...fields,
    ...readProse(file, body, bodyLine),
    folder,
    number: Number(/(?:^|\/)(\d{1,3})\b[^/]*$/.exec(folder)?.[1] ?? index + 1),
    uses: uses.filter((slot) => !writes.includes(slot)),
    source,
    sourceLine: lineOf('source'),
  };
}

async function required(read: ReadFile, file: string): Promise<string> {
  const text = await read(file);
  if (text !== undefined) return text;
  const hint = file === 'course.md' ? ' A course is a folder that holds it, or a zip of that folder.' : '';
  throw new Fault({ file, message: `This file is missing.${hint}` });
}

async function allOrFaults<Value>(work: Promise<Value>[]): Promise<Value[]> {
  const problems = (await Promise.allSettled(work)).flatMap((result) => {
    if (result.status === 'fulfilled') return [];
    if (result.reason instanceof CourseError) return result.reason.problems;
    if (result.reason instanceof Fault) return [result.reason.problem];
    throw result.reason;
  });
  if (problems.length > 0) throw new CourseError(problems);
  return Promise.all(work);
}
