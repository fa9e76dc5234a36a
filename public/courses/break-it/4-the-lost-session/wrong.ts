// Tells the model that the call failed, so it runs it again.
import type { Entry, History, Host, Result } from 'tabwright';

/** The chat window calls this when it has shown an answer. */
export function afterChat(): void {}

/** The log calls this with each entry, as it is added. */
export async function onEntry(entry: Entry, host: Host): Promise<void> {
  await host.append({ id: entry.id, entry });
}

/** Called on a reload. What it returns is added to the log. */
export function repair(history: History): Result[] {
  const answered = history
    .filter((entry) => entry.type === 'result')
    .map((result) => result.callId);
  return history
    .flatMap((entry) => (entry.type === 'assistant' ? entry.calls : []))
    .filter((call) => !answered.includes(call.id))
    .map((call) => ({
      type: 'result',
      callId: call.id,
      tool: call.name,
      status: 'interrupted',
      text: 'The command failed.',
    }));
}
