import type { History, Host, Message, Space } from 'tabwright';

/** What the model is sent of the log. */
export async function context(
  history: History,
  space: Space,
  host: Host,
): Promise<Message[]> {
  const turns = await host.turns();
  return turns.flatMap((turn) => turn.messages);
}
