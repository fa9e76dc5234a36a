import type { History, Host, Message, Space } from 'tabwright';

/** What the model is sent of the log. */
export async function context(
  history: History,
  space: Space,
  host: Host,
): Promise<Message[]> {
  const turns = await host.turns();
  let first = turns.findLastIndex((turn) => turn.entry.type === 'user');
  let room = 200;
  while (first > 0 && turns[first - 1].tokens <= room) {
    first--;
    room -= turns[first].tokens;
  }
  const recent = turns.slice(first).flatMap((turn) => turn.messages);

  const notes = history
    .filter((entry) => entry.type === 'note')
    .map((note) => note.text);
  if (notes.length === 0) return recent;
  return [{ role: 'user', text: `Notes:\n${notes.join('\n')}` }, ...recent];
}
