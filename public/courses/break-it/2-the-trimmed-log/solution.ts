import type { Entry, Host } from 'tabwright';

/** Saves each entry, as it is added to the log. */
export async function onEntry(entry: Entry, host: Host): Promise<void> {
  await host.append({ id: entry.id, entry });
}
