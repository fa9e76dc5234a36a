const CHANNEL = 'tabwright-sessions';

let outgoing: BroadcastChannel | undefined;

export function announce(id: string): void {
  outgoing ??= new BroadcastChannel(CHANNEL);
  outgoing.postMessage(id);
}

/** Calls back with a session's id after any tab or worker has written to it, this one included. */
export function watchSessions(listener: (id: string) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }) => listener(String(data));
  return () => channel.close();
}

export function watchSession(id: string, listener: () => void): () => void {
  return watchSessions((changed) => changed === id && listener());
}
