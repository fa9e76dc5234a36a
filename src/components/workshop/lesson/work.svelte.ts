import { createContext } from 'svelte';
import { messageOf } from '../../../../common/errors';
import type { ModelChoice } from '../../../harness/settings';
import type { Lesson } from '../../../workshop/course/course';
import type { OpenLesson } from '../../../workshop/lesson-link';
import { loadProgress, Progress, saveProgress, type ProgressStore } from '../../../workshop/progress';
import {
  hasPassed,
  type CheckResult,
  type Order,
  type AttemptResult,
  type Played,
} from '../../../workshop/run/outcome';
import type { Problem } from '../../../workshop/run/problem';
import type { Figures } from '../../../workshop/run/shapes';
import type { Engine } from '../engine';

export interface Shown extends Played {
  /** Whose run it is, and on what. */
  title: string;
  /** The name of the real model, if it was not the scripted one. */
  model?: string;
  /** The starter's figures, to compare with. */
  before?: Figures;
}

/** A learner's work on the open lesson. */
export class Work {
  readonly opened: OpenLesson;
  readonly lesson: Lesson;
  progress: Progress = $state.raw(Progress.parse({}));
  /** The browser refused to store the last change. */
  unsaved = $state(false);

  tab: 'lesson' | 'code' | 'run' = $state('lesson');
  busy: 'run' | 'check' | undefined = $state();
  shown: Shown | undefined = $state.raw();
  checked: { code: string; checks: CheckResult[] } | undefined = $state.raw();
  problems: Problem[] = $state.raw([]);
  /** The model for Run. Without one, it is the scripted model. */
  model: ModelChoice | undefined = $state.raw();
  /** A new object each time that the editor should show a line. */
  line: { number: number } | undefined = $state.raw();
  /** Hears of each run of the checks that was not stopped. */
  onchecked: ((outcome: AttemptResult) => void) | undefined;

  readonly #engine: Engine;
  readonly #store: ProgressStore | undefined;
  #starterFigures: Figures | undefined;

  /** Work that came in a link is kept nowhere. */
  constructor(
    opened: OpenLesson,
    engine: Engine,
    store: ProgressStore = { load: loadProgress, save: saveProgress },
  ) {
    this.opened = opened;
    this.lesson = opened.lesson;
    this.#engine = engine;
    this.#store = opened.shared ? undefined : store;
    if (opened.shared) this.progress = opened.shared;
    this.reread();
  }

  get code(): string {
    return this.progress.code ?? this.lesson.answers.starter;
  }

  /** Another tab may have worked on this lesson. */
  reread(): void {
    if (this.#store) this.progress = this.#store.load(this.opened.course.id, this.lesson.folder);
  }

  update(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    if (this.#store) this.unsaved = !this.#store.save(this.opened.course.id, this.lesson.folder, change);
  }

  edit(code: string): void {
    this.update({ code: code === this.lesson.answers.starter ? undefined : code });
  }

  /** The prediction is about the starter on the scripted model, whatever has been changed since. */
  async testPrediction(): Promise<void> {
    if (await this.#play(this.lesson.answers.starter)) this.update({ tested: true });
  }

  async run(): Promise<void> {
    const asPredicted =
      this.progress.code === undefined && !this.model && this.progress.predicted !== undefined;
    await (asPredicted ? this.testPrediction() : this.#play(this.code, this.model));
  }

  async check(): Promise<void> {
    const { code } = this;
    this.tab = 'code';
    const outcome = await this.#attempt('check', { code, check: true });
    if (!outcome) return;
    this.checked = outcome.checks.length > 0 ? { code, checks: outcome.checks } : undefined;
    if (hasPassed(outcome)) this.update({ passed: code });
    if (outcome.checks.length + outcome.problems.length > 0) this.onchecked?.(outcome);
  }

  stop(): void {
    this.#engine.stop();
  }

  showRunOf({ name, played }: CheckResult): void {
    this.shown = played && { ...played, title: `The check “${name}”` };
    this.tab = 'run';
  }

  showLine(number: number): void {
    this.tab = 'code';
    this.line = { number };
  }

  async #play(code: string, choice?: ModelChoice): Promise<boolean> {
    if (this.busy) return false;
    const isStarter = code === this.lesson.answers.starter;
    const model = choice?.kind === 'endpoint' ? choice.name : undefined;
    const about = { title: isStarter ? 'The starter' : 'Your harness', model };
    this.tab = 'run';
    this.shown = undefined;
    this.#engine.onProgress = (recording) => (this.shown = { ...about, recording, figures: {}, printed: '' });

    const { played } = (await this.#attempt('run', { code, run: { model: choice } })) ?? {};
    this.#engine.onProgress = undefined;
    this.shown = played && {
      ...played,
      ...about,
      before: isStarter || model ? undefined : this.#starterFigures,
    };
    if (isStarter && !model) this.#starterFigures = played?.figures;
    if (!played) this.tab = 'code';
    return played !== undefined;
  }

  async #attempt(busy: 'run' | 'check', order: Omit<Order, 'lesson'>): Promise<AttemptResult | undefined> {
    if (this.busy) return undefined;
    this.busy = busy;
    this.problems = [];
    const outcome = await this.#engine.runner
      .attempt({ ...order, lesson: this.lesson })
      .catch((error: unknown): AttemptResult => ({ checks: [], problems: [{ message: messageOf(error) }] }));
    this.problems = outcome.problems;
    this.busy = undefined;
    return outcome;
  }
}

export const [useWork, provideWork] = createContext<Work>();
