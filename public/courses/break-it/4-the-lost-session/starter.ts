import type { Entry, History, Host, Result } from 'tabwright';

/** The chat window calls this when it has shown an answer. */
export async function afterChat(history: History, host: Host): Promise<void> {
  await host.save(history.map((entry) => ({ id: entry.id, entry })));
}

/** The log calls this with each entry, as it is added. */
export async function onEntry(entry: Entry, host: Host): Promise<void> {}

/** Called on a reload. What it returns is added to the log. */
export function repair(history: History): Result[] {
  return [];
}
