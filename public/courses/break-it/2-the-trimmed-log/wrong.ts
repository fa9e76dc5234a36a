import type { Entry, Host } from 'tabwright';

// Nothing is deleted, but the count starts again after a reload.
let count = 0;

export async function onEntry(entry: Entry, host: Host): Promise<void> {
  await host.append({ id: String(++count), entry });
}
