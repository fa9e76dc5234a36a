import { SvelteMap } from 'svelte/reactivity';
import { messageOf } from '../../../../common/errors';
import type { Seat } from '../../../../common/live-class';
import { classRows, gradeOf, type ClassRow, type Grade } from '../../../workshop/class-table';
import { findLesson, type Course } from '../../../workshop/course/library';
import type { ProgressFile } from '../../../workshop/progress';
import type { Engine } from '../engine';

/** Runs a course's checks again on the code in learners' files. The same code is checked once. */
export class Grading {
  files: ProgressFile[] = $state.raw([]);
  /** Those in the live class, if this is its instructor's browser. */
  seats: Seat[] = $state.raw([]);
  course: Course | undefined = $state.raw();
  /** Why the checking has stopped short. */
  failure: string | undefined = $state();

  readonly #engine: Engine;
  readonly #grades = new SvelteMap<string, Grade>();
  #working = false;
  #closed = false;

  readonly rows: ClassRow[] = $derived.by(() => {
    const { course, files, seats } = this;
    return course
      ? classRows(files, course, (lesson, code) => this.#grades.get(keyOf(course, lesson, code)), seats)
      : [];
  });

  /** Lesson by lesson, so that each one's own code is started once. */
  readonly waiting = $derived(
    (this.course?.lessons ?? []).flatMap(({ folder }, index) =>
      this.rows.flatMap(({ cells }) => {
        const { code, grade } = cells[index] ?? {};
        return code === undefined || grade ? [] : [{ folder, code }];
      }),
    ),
  );

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async catchUp(): Promise<void> {
    if (this.#working) return;
    [this.#working, this.failure] = [true, undefined];
    try {
      while (this.course && this.waiting[0] && !this.#closed) {
        const course = this.course;
        const { folder, code } = this.waiting[0];
        const lesson = await findLesson(course, folder);
        const outcome = await this.#engine.runner.attempt({ lesson, code, check: true });
        this.#grades.set(keyOf(course, folder, code), gradeOf(outcome));
      }
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.#working = false;
  }

  close(): void {
    this.#closed = true;
    this.#engine.stop();
  }
}

function keyOf({ id }: Course, lesson: string, code: string): string {
  return `${id}\n${lesson}\n${code}`;
}
