import type { Heading } from './course/course';
import { toCsv } from './csv';
import type { ProgressFile } from './progress';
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
}

export interface ClassRow {
  id: string;
  name: string;
  exported: string;
  cells: Cell[];
}

/** One row for each learner, from their newest file. Two who share a name, or a browser, stay apart. */
export function classRows(
  files: ProgressFile[],
  course: { id: string; lessons: Pick<Heading, 'folder'>[] },
  gradeOf: (lesson: string, code: string) => Grade | undefined,
): ClassRow[] {
  const byAge = files.toSorted((a, b) => Date.parse(a.exported) - Date.parse(b.exported));
  const newest = new Map(byAge.map((file) => [`${file.learner.id} ${file.learner.name}`, file]));
  return [...newest]
    .map(([id, { learner, exported, lessons }]) => ({
      id,
      name: learner.name,
      exported,
      cells: course.lessons.map(({ folder }): Cell => {
        const work = lessons.find((each) => each.course === course.id && each.lesson === folder);
        const { passed, code, hints = 0, sawSolution = false } = work ?? {};
        const checked = passed ?? code;
        const grade = checked === undefined ? undefined : gradeOf(folder, checked);
        return { code: checked, claimed: passed !== undefined, hints, sawSolution, grade };
      }),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

export function gradeOf(outcome: AttemptResult): Grade {
  const { checks, problems } = outcome;
  const failed = checks.filter(({ status }) => status !== 'passed');
  return {
    passed: hasPassed(outcome),
    summary: checks.length > 0 ? `${checks.length - failed.length} of ${checks.length}` : 'does not load',
    details:
      checks.length > 0
        ? failed.map(({ name, happened }) => `${name}: ${happened}`)
        : problems.map(({ message }) => message),
  };
}

export function passedIn({ cells }: ClassRow): number {
  return cells.filter(({ grade }) => grade?.passed).length;
}

export function wordsFor({ code, grade }: Cell): string {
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
