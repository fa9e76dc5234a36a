import type { Compaction, History, Host, Pressure } from 'tabwright';

/** Asked before each request. Undefined means "there is room". */
export async function compact(
  history: History,
  pressure: Pressure,
  host: Host,
): Promise<Compaction | undefined> {
  const { earlier, turns } = await inWindow(history, host);
  return undefined;
}

/** What the model is sent of a tool's output. */
export function clamp({ text }: { text: string }, limit: number): string {
  return text;
}

/** What the model is sent now: the last summary, and the turns after it. */
async function inWindow(history: History, host: Host) {
  const last = history.findLast((entry) => entry.type === 'compaction');
  const all = await host.turns();
  const first = all.findIndex(({ entry }) => entry.id === last?.firstKept);
  return { earlier: last?.summary ?? '', turns: all.slice(Math.max(first, 0)) };
}
