import type { Entry, Host } from 'tabwright';

/** Saves each entry, as it is added to the log. */
export async function onEntry(entry: Entry, host: Host): Promise<void> {
  let rows = await host.load();

  // The model will never be sent these again, so why keep them?
  if (entry.type === 'compaction') {
    const first = rows.findIndex((row) => row.entry.id === entry.firstKept);
    rows = rows.slice(first);
  }

  await host.save([...rows, { id: String(rows.length + 1), entry }]);
}
