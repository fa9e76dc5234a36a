import * as z from 'zod';
import { ModelError } from '../../model/model';
import { generateText, type CallModel } from '../call-model';
import { clamp } from '../context/clamp';
import { readJsonReply } from '../json-reply';
import type { Draft, History } from '../log/entry';
import type { Log } from '../log/log';
import { allOf, isStep } from '../log/tree';
import { parametersOf } from '../tool';

const EVERY_STEPS = 4;
const THRESHOLD = 0.6;

const COULD_NOT_RUN = 'The drift check could not run, so these steps were not checked.';

const Judgement = z.object({ drift: z.number().min(0).max(1), reason: z.string().default('') });
const INSTRUCTION =
  "Judge how far a coding agent's latest actions have drifted from its task. Reply with JSON alone: " +
  '{"drift": a number from 0 (on the task) to 1 (unrelated), "reason": one sentence}.';

/** Every few steps a model judges whether the work still serves the task. A judge that fails stops nothing, and the user is told. */
export async function drifting(
  callModel: CallModel,
  task: string,
  thisRun: History,
  log: Log,
): Promise<Draft<'stop'> | undefined> {
  const steps = thisRun.filter(isStep);
  if (steps.length === 0 || steps.length % EVERY_STEPS !== 0) return undefined;

  const steering = allOf(thisRun, 'user').flatMap(({ steering, text }) => (steering ? [text] : []));
  const actions = steps
    .slice(-EVERY_STEPS)
    .flatMap(({ text, calls }) => [text, ...calls.map((call) => `${call.name} ${call.arguments}`)])
    .map((action) => clamp(action, 300));
  const reply = await generateText(callModel, 'drift', {
    instruction: INSTRUCTION,
    text: `Task:\n${clamp([task, ...steering].join('\n'), 2_000)}\n\nLatest actions:\n${clamp(actions.join('\n'), 4_000)}`,
    replySchema: parametersOf(Judgement),
  }).catch((error: unknown) => (error instanceof ModelError ? error : null));
  // Stop was pressed.
  if (reply === null) return undefined;

  const judged = readJsonReply(typeof reply === 'string' ? reply : '', Judgement);
  if (!judged.ok) {
    const cause = reply instanceof ModelError ? reply.message : 'The model’s reply was not a judgement.';
    const wasTold = allOf(thisRun, 'warning').some(({ text }) => text.startsWith(COULD_NOT_RUN));
    if (!wasTold) log.append({ type: 'warning', text: `${COULD_NOT_RUN} ${cause}` });
    return undefined;
  }
  if (judged.value.drift <= THRESHOLD) return undefined;
  const message = `The work has drifted from the task (${judged.value.drift}, as judged by the model). ${judged.value.reason}`;
  return {
    type: 'stop',
    reason: 'drift',
    message: message.trim(),
    fix: 'Restate the task, or continue if it is right.',
  };
}
