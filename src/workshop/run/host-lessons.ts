import { createQueue } from '../../../common/queue';
import type { Sandbox } from '../../sandbox/sandbox';
import type { ModelSource } from '../../worker/models';
import { Attempt } from './attempt';
import type { PieceCall } from './custom-pieces';
import { examplesOf } from './examples';
import type { LessonCalls, LessonCode, Order, AttemptResult } from './outcome';
import { describeProblem, Fault } from './problem';
import type { Recording } from './recording';
import { startScript, type Script } from './script';

export type SandboxRole = 'course' | 'learner' | 'workspace';

interface HostOptions {
  sandbox(role: SandboxRole): Promise<Sandbox>;
  modelFor: ModelSource;
  onProgress(recording: Recording): void;
}

/** Runs and checks lessons, one attempt at a time. */
export function hostLessons({ sandbox, modelFor, onProgress }: HostOptions): LessonCalls {
  let current: { key: string; script: Script } | undefined;
  let controller = new AbortController();
  const inTurn = createQueue();

  async function scriptFor(lesson: LessonCode): Promise<Script> {
    const key = JSON.stringify(lesson.code);
    if (current?.key === key && !current.script.guest.death) return current.script;
    await current?.script.guest.close();
    current = undefined;
    current = { key, script: await startScript(await sandbox('course'), lesson) };
    return current.script;
  }

  async function attempt(
    { lesson, code, run, check }: Order,
    signal: AbortSignal,
    onCall?: (call: PieceCall) => void,
  ): Promise<AttemptResult> {
    const outcome: AttemptResult = { checks: [], problems: [] };
    let started: Attempt | undefined;
    const close = (): void => void started?.close();
    signal.addEventListener('abort', close);
    try {
      signal.throwIfAborted();
      const [script, learner, workspace] = await Promise.all([
        scriptFor(lesson),
        sandbox('learner'),
        sandbox('workspace'),
      ]);
      started = await Attempt.start({ lesson, script, learner, workspace, signal, onCall }, code);
      outcome.problems = started.problems;
      const model = run?.model && (await modelFor(run.model));
      // A run that is watched for its calls is not the learner's, so the page does not show it.
      const onChange = onCall ? () => {} : onProgress;
      if (run) outcome.played = await started.run({ ...run, model, onChange });
      for (const name of check ? script.checks : []) outcome.checks.push(await started.check(name));
    } catch (error) {
      if (error instanceof Fault) outcome.problems.push(error.problem);
      else if (!signal.aborted) throw error;
    } finally {
      signal.removeEventListener('abort', close);
      await started?.close();
    }
    // Some of the checks passing is not all of them passing.
    return signal.aborted ? { played: outcome.played, checks: [], problems: [] } : outcome;
  }

  return {
    attempt(order) {
      const { signal } = controller;
      return inTurn(() => attempt(order, signal));
    },
    brief(lesson) {
      const { signal } = controller;
      const { solution, starter } = lesson.answers;
      return inTurn(async () => {
        const calls: PieceCall[] = [];
        const { problems } = await attempt({ lesson, code: solution, run: {} }, signal, (call) =>
          calls.push(call),
        );
        if (signal.aborted) throw new Error('The run was stopped.');
        if (calls.length === 0 && problems[0]) throw new Error(describeProblem(problems[0]));
        return { examples: examplesOf(calls, starter), checks: current?.script.checks ?? [] };
      });
    },
    stop() {
      controller.abort();
      controller = new AbortController();
    },
  };
}
