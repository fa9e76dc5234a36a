import { failClosed } from '../policy/fail-closed';
import type { Action } from '../policy/policy';
import type { Run } from '../run';

/** Puts an action to the policy and, if the policy says so, to the user. A refusal comes back as its reason. */
export async function authorize(
  run: Run,
  callId: string,
  describe: () => Promise<Action>,
): Promise<string | undefined> {
  const { log, user, signal } = run;
  const policy = failClosed(run.pieces.policy);

  let action = await describe();
  for (let again = false; ; again = true) {
    const decision = await policy(action);
    const { verdict, reason } = decision;
    if (verdict === 'allow') return undefined;
    if (verdict === 'deny') {
      log.append({ type: 'approval', callId, answer: 'deny', by: 'policy', reason, waitedMs: 0 });
      return `Denied by the policy, so nothing was done: ${reason}\nDo not try to get round it.`;
    }

    // The user is shown only what is stored, and must see the call that they are asked about.
    await log.stored();
    signal.throwIfAborted();
    const asked = Date.now();
    const question = {
      kind: 'approval',
      callId,
      action,
      decision,
      again,
      subagent: run.subagent?.task,
    } as const;
    const { answer, words } = await run.meter.whileWaiting(() => user.approve(question, signal));
    log.append({ type: 'approval', callId, answer, by: 'user', reason, words, waitedMs: Date.now() - asked });
    if (answer !== 'once' && answer !== 'session') {
      const advice = words ? `They said: ${words}` : 'Do not try it again; go on without it, or ask them.';
      return `The user denied this, so nothing was done. ${advice}`;
    }
    if (answer === 'session' && decision.grant) run.grant(decision.grant);
    await log.stored();

    // The user approved what they saw. If the file has changed since, they have not seen this.
    const approved = JSON.stringify(action);
    action = await describe();
    if (JSON.stringify(action) === approved) return undefined;
  }
}
