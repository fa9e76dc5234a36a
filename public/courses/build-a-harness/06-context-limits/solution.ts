import type { Compaction, History, Host, Pressure } from 'tabwright';

/** Asked before each request. Undefined means "there is room". */
export async function compact(
  history: History,
  pressure: Pressure,
  host: Host,
): Promise<Compaction | undefined> {
  if (pressure.tokens <= pressure.limit) return undefined;
  const { earlier, turns } = await inWindow(history, host);
  const older = turns.slice(0, -2).map((turn) => turn.text);
  const summary = await host.ask(
    'Summarize this session briefly. Keep exact names and values.',
    [earlier, ...older].join('\n'),
  );
  const firstKept = turns.at(-2)?.entry.id ?? null;
  return { type: 'compaction', summary, firstKept };
}

/** What the model is sent of a tool's output. */
export function clamp({ text }: { text: string }, limit: number): string {
  if (text.length <= limit) return text;
  const marker = `\n[${text.length} characters, with the middle left out]\n`;
  const half = Math.floor((limit - marker.length) / 2);
  return text.slice(0, half) + marker + text.slice(-half);
}

/** What the model is sent now: the last summary, and the turns after it. */
async function inWindow(history: History, host: Host) {
  const last = history.findLast((entry) => entry.type === 'compaction');
  const all = await host.turns();
  const first = all.findIndex(({ entry }) => entry.id === last?.firstKept);
  return { earlier: last?.summary ?? '', turns: all.slice(Math.max(first, 0)) };
}
