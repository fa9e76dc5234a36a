import { messageOf } from '../../../../common/errors';
import type { Lesson } from '../../../workshop/course/course';
import type { Briefing } from '../../../workshop/run/outcome';
import type { Engine } from '../engine';

/** A lesson's examples, which come from a run of its solution. */
export class BriefingState {
  value: Briefing | undefined = $state.raw();
  loading = $state(false);
  failure: string | undefined = $state();

  readonly #engine: Engine;
  readonly #lesson: Lesson;

  constructor(engine: Engine, lesson: Lesson) {
    this.#engine = engine;
    this.#lesson = lesson;
  }

  async load(): Promise<void> {
    [this.loading, this.failure] = [true, undefined];
    try {
      this.value = await this.#engine.runner.brief(this.#lesson);
    } catch (error) {
      this.failure = messageOf(error);
    }
    this.loading = false;
  }
}
