import * as z from 'zod';
import { messageOf } from '../../../common/errors';
import type { Policy } from './policy';
import { Rule, Verdict } from './rule';

const Answer = z.object({
  verdict: Verdict,
  reason: z.string().default('The policy gave no reason.'),
  rule: Rule.optional(),
  grant: z.array(Rule).optional(),
});

/** A check that crashed, or gave no clear answer, has approved nothing. */
export function failClosed(policy: Policy): Policy {
  return async (action) => {
    try {
      const answer = Answer.safeParse(await policy(action));
      if (answer.success) return answer.data;
      return { verdict: 'deny', reason: 'The policy check gave no verdict of allow, ask or deny.' };
    } catch (error) {
      return { verdict: 'deny', reason: `The policy check failed: ${messageOf(error)}` };
    }
  };
}
