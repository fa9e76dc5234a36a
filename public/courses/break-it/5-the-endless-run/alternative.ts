import type { Pieces } from 'tabwright';

export const stop: Pieces['stop'] = async (
  history,
  { steps, tokens },
  host,
) => {
  const calls = history.flatMap((e) => (e.type === 'assistant' ? e.calls : []));
  const results = history.filter((entry) => entry.type === 'result');
  const seen = calls.map((call, n) => call.arguments + results[n].text);

  if (tokens > 9_999) return { type: 'stop', reason: 'tokens' };
  if (seen.length > 2 && new Set(seen.slice(-3)).size === 1)
    return { type: 'stop', reason: 'looping' };
  if (steps === 0 || steps % 4) return;
  const verdict = await host.ask('Off the task? Yes or No.', seen.join('\n'));
  if (verdict === 'Yes') return { type: 'stop', reason: 'drift' };
};
