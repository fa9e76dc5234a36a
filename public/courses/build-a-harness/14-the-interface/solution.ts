import type { Entry } from 'tabwright';

/** Called with each entry, as it is added to the log. */
export function onEntry(entry: Entry): void {
  if (entry.type === 'user') show(`> ${entry.text}`);
  if (entry.type === 'result') show(`  [${entry.tool}: ${entry.status}]`);
  if (entry.type === 'assistant' && entry.purpose === 'step' && entry.text)
    show(entry.text);
}

function show(text: string): void {
  console.log(text.replaceAll('\x1b', ''));
}
