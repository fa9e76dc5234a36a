import type { Entry } from 'tabwright';

function lineFor(entry: Entry): string | undefined {
  switch (entry.type) {
    case 'user':
      return `you: ${entry.text}`;
    case 'result':
      return `${entry.tool} ended with ${entry.status}`;
    case 'assistant':
      return entry.purpose === 'step' ? `agent: ${entry.text}` : undefined;
  }
}

export function onEntry(entry: Entry): void {
  const line = lineFor(entry);
  if (line) console.log(JSON.stringify(line));
}
