import type { History, Notice, Receipt } from 'tabwright';

/** Asked when the model replies without a call. Undefined ends the run. */
export function verify(history: History): Notice | Receipt | undefined {
  const replies = history.filter((entry) => entry.type === 'assistant');
  const steps = stepsIn(replies[0].text);
  return undefined;
}

/** The items of a numbered list. */
function stepsIn(text: string): string[] {
  return [...text.matchAll(/^\d+\. (.+)$/gm)].map((match) => match[1]);
}
