import * as z from 'zod';
import { messageOf } from '../../../common/errors';
import { asObject } from '../../model/json';
import type { Model } from '../../model/model';
import type { Sandbox } from '../../sandbox/sandbox';
import type { Report } from '../guest/lesson';
import { textsIn } from './abilities';
import { customPieces, type CustomPieces, type PieceCall } from './custom-pieces';
import { Guest, UnmetError } from './guest';
import { LEARNER_FILE, type CheckResult, type LessonCode, type Played } from './outcome';
import { play } from './play';
import { describeProblem, Fault, type Problem } from './problem';
import { emptyRecording, type Recording } from './recording';
import { reportOf } from './report';
import type { Script } from './script';
import type { Scene } from './shapes';

export interface AttemptOptions {
  lesson: LessonCode;
  script: Script;
  /** The learner's code cannot see the checks or the agent's files, as each has a sandbox of its own. */
  learner: Sandbox;
  workspace: Sandbox;
  signal: AbortSignal;
  /** Hears of each call of the code's pieces. */
  onCall?(call: PieceCall): void;
}

interface RunOptions {
  model?: Model;
  testPrediction?: boolean;
  onChange(recording: Recording): void;
}

/** One version of a learner's code, put into the harness. */
export class Attempt {
  /** What went wrong in that code or in the lesson's, each once. */
  readonly problems: Problem[] = [];
  readonly #options: AttemptOptions;
  readonly #guest: Guest;
  readonly #pieces: CustomPieces;
  #fatal: Problem | undefined;

  private constructor(options: AttemptOptions, guest: Guest, exported: unknown) {
    this.#options = options;
    this.#guest = guest;
    const home = { guest, file: LEARNER_FILE, onProblem: this.#note, onCall: options.onCall };
    this.#pieces = customPieces(home, asObject(exported), options.lesson.writes);
  }

  /** Rejects with a `Fault` where the code does not load. */
  static async start(options: AttemptOptions, code: string): Promise<Attempt> {
    const guest = await Guest.start(options.learner, { [LEARNER_FILE]: code });
    try {
      return new Attempt(options, guest, await guest.exportsOf(LEARNER_FILE));
    } catch (error) {
      await guest.close();
      throw error;
    }
  }

  /** Plays the lesson's scene, on its scripted model unless another is given. */
  async run({ model, testPrediction, onChange }: RunOptions): Promise<Played> {
    const { script } = this.#options;
    const { report, played } = await this.#play(script.scene(), model, onChange);
    if (this.#fatal) return played;
    const figures = { ...played.figures, ...(await script.figures(report)) };
    return { ...played, figures, asPredicted: testPrediction ? await script.predicted(report) : undefined };
  }

  async check(name: string): Promise<CheckResult> {
    const { script, lesson, signal } = this.#options;
    let played: Played | undefined;
    let turn: Promise<unknown> = Promise.resolve();
    this.#fatal = undefined;
    const earlierProblems = this.problems.length;

    const thrown = await script
      .check(name, {
        // There is one workspace, so scenes take turns even if a check starts several at once.
        run: (changes) =>
          (turn = turn.then(async () => {
            const outcome = await this.#play(script.scene(changes ?? {}));
            played = outcome.played;
            return outcome.report;
          })),
        piece: (slot, ...args) => this.#pieces.call(z.enum(lesson.writes).parse(slot), args),
      })
      .then(
        () => undefined,
        (error: unknown) => error,
      );
    await turn.catch((error: unknown) => error instanceof Fault && this.#note(error.problem, true));
    signal.throwIfAborted();

    if (thrown instanceof Fault && !this.#fatal) this.#note(thrown.problem, true);
    const fatal = this.#fatal as Problem | undefined;
    if (fatal) return { name, status: 'broken', happened: describeProblem(fatal), played };
    if (thrown instanceof UnmetError) return { name, status: 'failed', ...thrown.unmet, played };
    if (thrown) return { name, status: 'broken', happened: messageOf(thrown), played };
    // What a tool or a policy threw in a check that passed, it was meant to throw.
    this.problems.length = earlierProblems;
    return { name, status: 'passed', played };
  }

  close(): Promise<void> {
    return this.#guest.close();
  }

  readonly #note = (problem: Problem, fatal: boolean): void => {
    if (fatal) this.#fatal ??= problem;
    const known = this.problems.some((other) => describeProblem(other) === describeProblem(problem));
    if (!known && this.problems.length < 10) this.problems.push(problem);
  };

  async #play(
    scene: Scene,
    model?: Model,
    onChange?: (recording: Recording) => void,
  ): Promise<{ report: Report; played: Played }> {
    const { lesson, script, workspace, signal } = this.#options;
    const onFault = (problem: Problem): void => this.#note(problem, true);
    const recording = emptyRecording();
    this.#guest.printed = '';

    let measured: Report['measured'] = {};
    try {
      await play({
        scene,
        rig: { uses: lesson.uses, tools: lesson.tools, custom: [this.#pieces, script.given(onFault)] },
        model: model ?? script.model(scene, onFault),
        sandbox: workspace,
        signal,
        recording,
        onChange: () => onChange?.(recording),
      });
      const history = recording.sessions.findLast(({ subagent }) => !subagent)?.entries;
      if (lesson.writes.includes('measure')) measured = await this.#pieces.call('measure', [history]);
    } catch (error) {
      if (error instanceof Fault) onFault(error.problem);
      else if (!signal.aborted) throw error;
    }
    if (this.#guest.death instanceof Fault) onFault(this.#guest.death.problem);

    const { printed } = this.#guest;
    const files = await textsIn(workspace);
    const report = { ...(await reportOf(recording)), files, printed, measured };
    const figures = { 'Model calls': report.requests.length, Tokens: report.tokens };
    return { report, played: { recording, figures, printed } };
  }
}
