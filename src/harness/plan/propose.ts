import * as z from 'zod';
import { ModelError, type Message } from '../../model/model';
import { buildRequest } from '../context/build-request';
import { clamp } from '../context/clamp';
import { transcriptOf } from '../context/turns';
import { readJsonReply } from '../json-reply';
import type { Run } from '../run';
import { parametersOf } from '../tool';

const MAX_STEPS = 12;

const Plan = z.object({ steps: z.array(z.string().trim().min(1)).min(1).max(MAX_STEPS) });
const SHAPE = '{"steps": ["first step", "second step"]}';
const ASK =
  `Do not start on the task yet. Plan it in at most ${MAX_STEPS} concrete steps, as few as it needs. ` +
  `Reply with JSON alone: ${SHAPE}`;

/** Asks for a plan as JSON. A reply that is not one goes back once, with what is wrong with it. */
export async function proposePlan(run: Run): Promise<string[]> {
  const request = await buildRequest(run);
  const files = clamp([...run.workspace.files.keys()].join('\n'), 1_200);
  // No tools are offered, so earlier calls are retold as text: some servers refuse calls without tools.
  const messages: Message[] = [
    ...request.messages.filter(({ role }) => role === 'system'),
    {
      role: 'user',
      text: [
        transcriptOf({ messages: request.messages.filter(({ role }) => role !== 'system') }),
        `Files:\n${files}`,
        ASK,
      ].join('\n\n'),
    },
  ];

  for (let repaired = false; ; repaired = true) {
    const reply = await run.callModel('plan', {
      messages: [...messages],
      tools: [],
      standalone: true,
      replySchema: parametersOf(Plan),
    });
    const plan = readJsonReply(reply.text, Plan);
    if (plan.ok) return plan.value.steps;
    if (repaired) {
      const message = `The model did not give a valid plan, even when asked again. ${plan.error}`;
      throw new ModelError('bad-request', message, 'Retry, or send the task without a plan.');
    }
    messages.push(
      { role: 'assistant', text: clamp(reply.text, 1_200) || '(nothing)', calls: [] },
      { role: 'user', text: `That is not a valid plan. ${plan.error}\nReply with JSON alone: ${SHAPE}` },
    );
  }
}
