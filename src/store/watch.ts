const CHANNEL = 'tabwright-sessions';

/** A fast run writes hundreds of times a second. Its watchers hear of the first write, then this often. */
const PAUSE_MS = 100;

let outgoing: BroadcastChannel | undefined;
const pausing = new Map<string, { written: boolean }>();

export function announce(id: string): void {
  const pause = pausing.get(id);
  if (pause) return void (pause.written = true);

  outgoing ??= new BroadcastChannel(CHANNEL);
  outgoing.postMessage(id);
  pausing.set(id, { written: false });
  setTimeout(() => {
    const again = pausing.get(id)?.written;
    pausing.delete(id);
    if (again) announce(id);
  }, PAUSE_MS);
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
