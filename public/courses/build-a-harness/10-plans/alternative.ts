import type { Pieces } from 'tabwright';

export const verify: Pieces['verify'] = (history) => {
  let todo: string[] | undefined;
  for (const entry of history) {
    if (entry.type === 'notice') todo?.shift();
    if (entry.type !== 'assistant') continue;
    if (/^FAILED/.test(entry.text))
      return { type: 'receipt', verified: false, reason: entry.text };
    todo ??= entry.text.split('\n').filter((line) => /^\d/.test(line));
  }
  if (todo?.length) return { type: 'notice', source: 'plan', text: todo[0] };
};
