import type { Pieces } from 'tabwright';

// Compacts a little early, and keeps only the last turn.
export const compact: Pieces['compact'] = async (history, pressure, host) => {
  if (pressure.tokens < pressure.limit * 0.95) return;
  const last = history.findLast((entry) => entry.type === 'compaction');
  const turns = await host.turns();
  const from = turns.findIndex(({ entry }) => entry.id === last?.firstKept);
  let text = last?.summary ?? '';
  for (const turn of turns.slice(Math.max(from, 0), -1)) text += turn.text;
  return {
    type: 'compaction',
    summary: await host.ask('Be brief.', text),
    firstKept: turns[turns.length - 1].entry.id,
  };
};

export const clamp: Pieces['clamp'] = ({ text }, limit) =>
  text.length > limit
    ? `${text.slice(0, 50)} (cut) ${text.slice(60 - limit)}`
    : text;
