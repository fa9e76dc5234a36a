import type { History, Notice, Receipt } from 'tabwright';

/** Asked when the model replies without a call. Undefined ends the run. */
export function verify(history: History): Notice | Receipt | undefined {
  const replies = history.filter((entry) => entry.type === 'assistant');
  const steps = stepsIn(replies[0].text);

  const last = replies[replies.length - 1].text;
  if (last.startsWith('FAILED'))
    return { type: 'receipt', verified: false, reason: last };

  const done = history.filter((entry) => entry.type === 'notice').length;
  if (done >= steps.length) return undefined;
  const text = `Do this step now, and only this: ${steps[done]}`;
  return { type: 'notice', source: 'plan', text };
}

/** The items of a numbered list. */
function stepsIn(text: string): string[] {
  return [...text.matchAll(/^\d+\. (.+)$/gm)].map((match) => match[1]);
}
