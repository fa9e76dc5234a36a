import { INTERRUPTED } from './context/turns';
import type { Draft } from './log/entry';
import type { Log } from './log/log';
import { allOf, isStep, since } from './log/tree';
import { deliverWaiting } from './steering';
import { progressOf } from './stop/progress';

/** A call with no result may or may not have run. It is never run again; the model is told and decides. */
export function answerOpenCalls(log: Log): void {
  const answered = new Set(allOf(since(log.history, isStep), 'result').map(({ callId }) => callId));
  for (const { id: callId, name: tool } of log.history.findLast(isStep)?.calls ?? []) {
    if (answered.has(callId)) continue;
    log.append({
      type: 'result',
      callId,
      tool,
      status: 'interrupted',
      text: INTERRUPTED,
      details: {},
      durationMs: 0,
    });
  }
}

const INTERRUPTION = {
  reason: 'interrupted',
  message: 'The tab was closed or reloaded, or its worker was restarted.',
  fix: 'Continue to pick it up. No command is run again by itself.',
} as const;

/** Ends the run that a reload, a closed tab or a crash left open, if there is one. */
export function closeOpenRun(log: Log, ending: Omit<Draft<'stop'>, 'type'> = INTERRUPTION): void {
  const open = since(log.history, ({ type }) => type === 'stop' || type === 'rewind');
  const started = open.some(
    (entry) =>
      entry.type === 'user' ||
      entry.type === 'plan' ||
      (entry.type === 'request' && entry.purpose === 'step'),
  );
  if (started) answerOpenCalls(log);
  const delivered = deliverWaiting(log, { steering: started });
  if (!started && !delivered) return;
  log.append({ type: 'stop', ...ending, summary: progressOf(log.history) });
}
