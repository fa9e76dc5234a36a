import { sameLesson, type LessonId, type LessonStatus, type Seat } from '../../common/live-class';
import type { Heading } from './course/course';
import { toCsv } from './csv';
import type { Progress, ProgressFile } from './progress';
import { hasPassed, type AttemptResult } from './run/outcome';

/** What the checks made of a learner's code on this machine. */
export interface Grade {
  passed: boolean;
  /** Such as "2 of 3". */
  summary: string;
  details: string[];
}

export interface Cell {
  /** The code to check: the last that passed for the learner, or else the newest. Absent if they wrote none. */
  code?: string;
  /** The file says that it passed. Only `grade` is believed. */
  claimed: boolean;
  hints: number;
  sawSolution: boolean;
  grade?: Grade;
  /** What a live class heard from the learner's browser, where there is no code to check. */
  reported?: Pick<Grade, 'passed' | 'summary'>;
}

export interface ClassRow {
  id: string;
  name: string;
  /** When the newest news of them dates from. */
  time: number;
  cells: Cell[];
}

/**
 * One row for each learner, from their newest file and their seat in a live class. Two who share a name, or a
 * browser, stay apart.
 */
export function classRows(
  files: ProgressFile[],
  course: { id: string; lessons: Pick<Heading, 'folder'>[] },
  gradeOf: (lesson: string, code: string) => Grade | undefined,
  seats: Seat[] = [],
): ClassRow[] {
  const learners = new Map<string, { name: string; time: number; file?: ProgressFile; seat?: Seat }>();
  const sources = [
    ...files.map((file) => ({ ...file.learner, time: Date.parse(file.exported), file })),
    ...seats.map((seat) => ({ id: seat.learnerId, name: seat.name, time: seat.lastSeen, seat })),
  ];
  for (const { id, ...source } of sources.sort((a, b) => a.time - b.time))
    learners.set(`${id} ${source.name}`, { ...learners.get(`${id} ${source.name}`), ...source });

  return [...learners]
    .map(([id, { name, time, file, seat }]) => ({
      id,
      name,
      time,
      cells: course.lessons.map(({ folder }): Cell => {
        const isThis = (work: LessonId): boolean => sameLesson(work, { course: course.id, lesson: folder });
        const cell = cellOf(file?.lessons.find(isThis), seat?.status.lessons.find(isThis));
        return { ...cell, grade: cell.code === undefined ? undefined : gradeOf(folder, cell.code) };
      }),
    }))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

function cellOf(filed: Progress | undefined, live: LessonStatus | undefined): Cell {
  const passed = live?.handedIn ?? filed?.passed;
  // A file from before a pass must not hide it.
  const code = passed ?? (live?.passed ? undefined : filed?.code);
  const summary = live?.checked && summaryOf(live.checked.passing, live.checked.total);
  const hasNews = code === undefined && live && (live.passed || summary);
  return {
    code,
    claimed: passed !== undefined,
    hints: Math.max(filed?.hints ?? 0, live?.hints ?? 0),
    sawSolution: Boolean(filed?.sawSolution || live?.sawSolution),
    reported: hasNews ? { passed: live.passed, summary: summary ?? '' } : undefined,
  };
}

const summaryOf = (passing: number, total: number): string =>
  total > 0 ? `${passing} of ${total}` : 'does not load';

export function gradeOf(outcome: AttemptResult): Grade {
  const { checks, problems } = outcome;
  const failed = checks.filter(({ status }) => status !== 'passed');
  return {
    passed: hasPassed(outcome),
    summary: summaryOf(checks.length - failed.length, checks.length),
    details:
      checks.length > 0
        ? failed.map(({ name, happened }) => `${name}: ${happened}`)
        : problems.map(({ message }) => message),
  };
}

export const isPassed = ({ grade, reported }: Cell): boolean => (grade ?? reported)?.passed ?? false;

export function passedIn({ cells }: ClassRow): number {
  return cells.filter(isPassed).length;
}

export function wordsFor({ code, grade, reported }: Cell): string {
  if (reported) return reported.passed ? 'passed (reported)' : `failed (${reported.summary}, reported)`;
  if (code === undefined) return 'not started';
  if (!grade) return 'not checked';
  return grade.passed ? 'passed' : `failed (${grade.summary})`;
}

export function classCsv(rows: ClassRow[], lessons: Pick<Heading, 'title'>[]): string {
  return toCsv([
    ['Name', 'Lessons passed', 'Hints taken', 'Solutions seen', ...lessons.map(({ title }) => title)],
    ...rows.map((row) => [
      row.name,
      passedIn(row),
      row.cells.reduce((sum, { hints }) => sum + hints, 0),
      row.cells.filter(({ sawSolution }) => sawSolution).length,
      ...row.cells.map(wordsFor),
    ]),
  ]);
}
