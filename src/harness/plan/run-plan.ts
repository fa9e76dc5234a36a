import type { Draft, EntryOf, PlanStep } from '../log/entry';
import { randomId } from '../../../common/id';
import { isStep, lastOf, since, taskOf } from '../log/tree';
import { runLoop } from '../loop';
import type { Run } from '../run';
import { proposePlan } from './propose';

const MAX_ATTEMPTS = 2;
const GAVE_UP = /^\W*FAILED\b/;

type Plan = EntryOf<'plan'>;

/** Plan mode: propose, let the user edit, then give the loop one step at a time. It resumes from the log. */
export async function runPlan(run: Run): Promise<Draft<'stop'>> {
  const task = taskOf(run.log.history);
  let plan = lastOf(
    since(run.log.history, (entry) => entry === task),
    'plan',
  );
  if (plan?.state === 'done') return runLoop(run);
  if (!plan || plan.state === 'rejected') {
    plan = record(run, { plan: randomId(), state: 'proposed', steps: pending(await proposePlan(run)) });
  }
  if (plan.state === 'proposed') plan = await review(run, plan);
  if (plan.state === 'rejected') {
    return {
      type: 'stop',
      reason: 'plan',
      message: 'The plan was rejected.',
      fix: 'Say what to do differently.',
    };
  }

  for (const [index, { status }] of plan.steps.entries()) {
    if (status === 'done') continue;
    const outcome = await runStep(run, plan, index);
    if ('reason' in outcome) return outcome;
    plan = outcome;
  }
  record(run, { ...plan, state: 'done' });
  return { type: 'stop', reason: 'done' };
}

async function review(run: Run, plan: Plan): Promise<Plan> {
  await run.log.stored();
  const question = { kind: 'plan' as const, steps: plan.steps.map(({ title }) => title) };
  const answer = await run.meter.whileWaiting(() => run.user.reviewPlan(question, run.signal));
  const steps = pending(answer.steps.map((title) => title.trim()).filter(Boolean));
  return record(
    run,
    steps.length > 0 ? { ...plan, state: 'running', steps } : { ...plan, state: 'rejected' },
  );
}

/** The plan with that step done, or else why the run ends here. */
async function runStep(run: Run, plan: Plan, index: number): Promise<Plan | Draft<'stop'>> {
  const mark = (status: PlanStep['status'], attempts: number): Plan =>
    record(run, {
      ...plan,
      state: status === 'failed' ? 'failed' : 'running',
      steps: plan.steps.map((step, at) => (at === index ? { ...step, status, attempts } : step)),
    });
  // Tests may fail halfway through a plan, so only its last step has to earn a receipt.
  const isLast = index === plan.steps.length - 1;
  const stepRun = isLast ? run : { ...run, pieces: { ...run.pieces, verify: () => undefined } };

  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    mark('running', attempt);
    run.log.append({ type: 'notice', source: 'plan', text: briefing(plan, index, attempt) });
    const ending = await runLoop(stepRun);
    if (ending.reason !== 'done') return ending;
    if (!GAVE_UP.test(run.log.history.findLast(isStep)?.text ?? '')) return mark('done', attempt);
  }
  mark('failed', MAX_ATTEMPTS);
  const message = `Step ${index + 1} of the plan failed ${MAX_ATTEMPTS} times.`;
  return {
    type: 'stop',
    reason: 'plan',
    message,
    fix: 'Continue to try it again, or say what to do instead.',
  };
}

function briefing({ steps }: Plan, index: number, attempt: number): string {
  if (attempt > 1)
    return `Try step ${index + 1} once more, another way. If you cannot, start your reply with FAILED.`;
  const list = steps.map(({ title }, at) => `${at + 1}. ${title}${at < index ? ' (done)' : ''}`).join('\n');
  return `The approved plan:\n${list}\nDo step ${index + 1} now, and only that. Then say what you did, or start your reply with FAILED if you could not.`;
}

function pending(titles: string[]): PlanStep[] {
  return titles.map((title) => ({ title, status: 'pending', attempts: 0 }));
}

function record(run: Run, { plan, state, steps }: Pick<Plan, 'plan' | 'state' | 'steps'>): Plan {
  return run.log.append({ type: 'plan', plan, state, steps });
}
