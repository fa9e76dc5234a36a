import { coalesced } from '../../common/queue';

const CHANNEL = 'tabwright-sessions';

/** A fast run writes hundreds of times a second. Its watchers hear of the first write, then this often. */
const PAUSE_MS = 100;

let outgoing: BroadcastChannel | undefined;
const announcers: Record<string, () => unknown> = Object.create(null);

export function announce(id: string): void {
  announcers[id] ??= coalesced(() => {
    (outgoing ??= new BroadcastChannel(CHANNEL)).postMessage(id);
    return new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  });
  announcers[id]();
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
