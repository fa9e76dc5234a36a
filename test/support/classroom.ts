import { classAt, ClassError } from '../../src/workshop/live/request';
import { Student } from '../../src/workshop/live/student';

/** The result of a lesson's checks, where those named in `failing` fail. */
export const outcomeOf = (checks, failing = []) => ({
  problems: [],
  checks: checks.map((name) =>
    failing.includes(name) ? { name, status: 'failed', happened: 'It did not.' } : { name, status: 'passed' },
  ),
});

/**
 * A learner without a browser: the app's own client over real HTTP, with its storage in memory and its checks'
 * results made up. `network` says of each request whether it, or its answer, is lost.
 */
export class SimulatedLearner {
  work = [];
  network = () => 'fine';
  #stored = null;

  constructor(url, name) {
    Object.assign(this, { url, name });
    this.reload();
  }

  reload() {
    const post = async (...request) => {
      const fate = this.network();
      const answer = fate === 'request lost' ? undefined : await classAt(this.url)(...request);
      if (fate !== 'fine') throw new ClassError(fate);
      return answer;
    };
    this.student = new Student({
      post,
      load: () => JSON.parse(this.#stored),
      save: (membership) => (this.#stored = JSON.stringify(membership)),
      progress: () => this.work,
    });
  }

  async join(roomToken, handsIn = false) {
    await this.student.join(roomToken, {
      id: `id-${Buffer.from(this.name).toString('hex').slice(0, 40)}`,
      name: this.name,
      handsIn,
    });
    return this;
  }

  check(lesson, code, outcome) {
    const passes = outcome.checks.length > 0 && outcome.checks.every(({ status }) => status === 'passed');
    const before = this.work.find((work) => work.lesson === lesson.lesson);
    const work = {
      ...lesson,
      hints: 0,
      sawSolution: false,
      ...before,
      code,
      ...(passes && { passed: code }),
    };
    this.work = [...this.work.filter((each) => each !== before), work];
    this.student.checked(lesson, outcome);
  }
}
