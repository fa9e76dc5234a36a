import type { ToolCall } from '../model/model';
import { authorize } from './calls/authorize';
import { batchesOf } from './calls/batches';
import { outcomeOfError, recordOutcome, type CallOutcome } from './calls/outcome';
import { checkCall } from './calls/check-call';
import { resultLimit } from './context/budget';
import { buildRequest } from './context/build-request';
import { unfinishedNotice } from './context/notices';
import { shrinkAfter } from './context/overflow';
import type { Draft, EntryOf } from './log/entry';
import type { Run } from './run';

/** The agent: ask the model, do what it asks for, tell it what happened, until there is a reason to stop. */
export async function runLoop(run: Run): Promise<Draft<'stop'>> {
  const { log, pieces } = run;
  for (;;) {
    run.signal.throwIfAborted();
    await run.catchUp();

    const warning = await pieces.stop(log.history, run.meter.spent);
    if (warning?.type === 'stop') return warning;
    if (warning) log.append(warning);

    const reply = await askModel(run);

    const limit = resultLimit(run.model.info, reply.calls.length);
    for (const batch of batchesOf(reply.calls, run)) {
      await Promise.all(
        batch.map(async (call) => {
          const outcome = await runCall(run, call, limit).catch((error) => outcomeOfError(error, run.signal));
          await recordOutcome(run, call, outcome, limit);
        }),
      );
    }

    const unfinished = unfinishedNotice(reply);
    if (unfinished) log.append(unfinished);
    if (unfinished || reply.calls.length > 0) continue;

    // No calls, so the model holds that it is done. The user and the tests may hold otherwise.
    if (await run.catchUp()) continue;
    const verdict = await pieces.verify(log.history);
    if (verdict) log.append(verdict);
    if (verdict?.type !== 'notice') return { type: 'stop', reason: 'done' };
  }
}

async function askModel(run: Run): Promise<EntryOf<'assistant'>> {
  run.meter.countStep();
  const request = await buildRequest(run);
  try {
    return await run.callModel('step', request);
  } catch (error) {
    return run.callModel('step', await shrinkAfter(error, run, request.tokens));
  }
}

/** Whatever goes wrong in here becomes the call's result, for the model to read and act on. */
async function runCall(run: Run, call: ToolCall, limit: number): Promise<CallOutcome> {
  run.signal.throwIfAborted();
  const checked = checkCall(run, call, limit);

  // Stored before it runs, so that after a crash this call is known to have started and is never run again.
  const [, refusal] = await Promise.all([run.log.stored(), authorize(run, call.id, checked.describe)]);
  if (refusal) return { status: 'denied', text: refusal };

  run.signal.throwIfAborted();
  return checked.execute();
}
