import { memoize } from '../../model/memoize';
import type { ToolCall } from '../../model/model';
import type { Draft, EntryOf, History } from '../log/entry';
import { allOf, isStep } from '../log/tree';

const REPEATS = 3;
const MAX_CYCLE = 4;
const MAX_UNFINISHED = 3;

/** The same calls with the same results, three times running, alone or in a short cycle: one nudge, then stop. */
export function looping(thisRun: History): Draft<'stop' | 'notice'> | undefined {
  const steps = recentSteps(thisRun, REPEATS * MAX_CYCLE);
  for (let length = 1; length <= MAX_CYCLE; length++) {
    const span = steps.slice(0, length * REPEATS);
    if (span.length < length * REPEATS || span.some((step, index) => step !== span[index % length])) continue;

    const what = length === 1 ? 'the same call' : `the same ${length} steps`;
    if (!allOf(thisRun, 'notice').some(({ source }) => source === 'loop')) {
      const text = `You have made ${what} ${REPEATS} times with the same result. Try something else, or say what blocks you.`;
      return { type: 'notice', source: 'loop', text };
    }
    const message = `The model was looping: it kept making ${what} with the same result, even after a nudge.`;
    return {
      type: 'stop',
      reason: 'looping',
      message,
      fix: 'Tell it what to try, or switch to another model.',
    };
  }
  return undefined;
}

/** Replies that are cut off or empty are sent back, but not for ever. */
export function neverFinishing(thisRun: History): Draft<'stop'> | undefined {
  const unfinished = (reply: EntryOf<'assistant'>): boolean =>
    reply.calls.every((call) => call.cut) && (reply.finish !== 'stop' || reply.text.trim() === '');
  const lastFinished = thisRun.findLastIndex((entry) => isStep(entry) && !unfinished(entry));
  const replies = thisRun.slice(lastFinished + 1).filter(isStep);
  if (replies.length < MAX_UNFINISHED) return undefined;
  const { finish, problem } = replies.at(-1) ?? {};
  if (finish === 'malformed') {
    return {
      type: 'stop',
      reason: 'error',
      message: `The model keeps writing tool calls that cannot be read, so none of them was run.${problem ? ` The server said: ${problem}` : ''}`,
      fix: "Set the server's tool-call parser for this model, choose the text protocol in the endpoint's settings, or switch to another model.",
    };
  }
  return {
    type: 'stop',
    reason: 'error',
    message: `The model's last ${MAX_UNFINISHED} replies were cut off or empty.`,
    fix: "Raise the endpoint's output limit or context window, or ask for something smaller.",
  };
}

/** Each step's calls and results as one string, newest first, back to the last reply that made no call. */
function recentSteps(thisRun: History, count: number): string[] {
  const steps: string[] = [];
  let results: string[] = [];
  for (let index = thisRun.length - 1; index >= 0 && steps.length < count; index--) {
    const entry = thisRun[index];
    if (entry?.type === 'result')
      results.push(entry.details.command ? withoutTimings(entry.text) : entry.text);
    if (!entry || !isStep(entry)) continue;
    if (entry.calls.length === 0) break;
    steps.push([...entry.calls.map(sameWhateverTheLayout), ...results.sort()].join('\n'));
    results = [];
  }
  return steps;
}

/** A test run prints other durations each time, though nothing else differs. */
function withoutTimings(text: string): string {
  return text.replace(/duration_ms:? [\d.]+|\b[\d.]+ ?m?s\b|\/outputs\/\w+|\d+ characters left out/g, '');
}

/** JSON's spacing and the order of its keys mean nothing. */
const sameWhateverTheLayout = memoize((call: ToolCall): string => {
  try {
    return call.name + JSON.stringify(Object.entries(JSON.parse(call.arguments)).sort());
  } catch {
    return call.name + call.arguments;
  }
});
