import type { Store } from './store';

/** Either may come first, and each may follow the other. */
export interface Roles {
  onWriter(token: string): void;
  onFollower(): void;
  /** The turn came, but the store refused it: the session is gone, or the disk is full. */
  onError?(error: unknown): void;
}

export interface Hold {
  release(): void;
}

type Claims = Pick<Store, 'claim' | 'isWriter'>;

/** How long the page that a reload replaces gets to let go, and a writer gets to answer. */
const GRACE_MS = 300;
/** A writer that has been heard from may only be busy. After this many silences it has crashed. */
const SILENCES = 10;

/**
 * Settles which tab writes a session. This is only good manners: what keeps two tabs from both writing is
 * the token, which every append checks.
 */
export function holdSession(store: Claims, id: string, roles: Roles): Hold {
  const released = new AbortController();
  const claim = async (): Promise<string | undefined> => {
    try {
      const token = await store.claim(id);
      if (!released.signal.aborted) roles.onWriter(token);
      return token;
    } catch (error) {
      if (roles.onError) roles.onError(error);
      else roles.onFollower();
      return undefined;
    }
  };
  const turn = { name: `tabwright-writer-${id}`, claim, follow: roles.onFollower, signal: released.signal };
  const withChannel = (): void => holdByChannel(turn, (token) => store.isWriter(id, token));
  // A browser that blocks storage has Web Locks too, and refuses every request.
  if (globalThis.navigator?.locks) holdByLock(turn).catch(() => turn.signal.aborted || withChannel());
  else withChannel();
  return { release: () => released.abort() };
}

interface Turn {
  name: string;
  claim(): Promise<string | undefined>;
  follow(): void;
  signal: AbortSignal;
}

async function holdByLock({ name, claim, follow, signal }: Turn): Promise<void> {
  const released = new Promise((resolve) => signal.addEventListener('abort', resolve));
  const write = async (lock: Lock | null): Promise<boolean> => {
    if (lock && !signal.aborted && (await claim())) await released;
    return lock !== null;
  };
  if (await navigator.locks.request(name, { ifAvailable: true }, write)) return;
  const grace = setTimeout(follow, GRACE_MS);
  try {
    await navigator.locks.request(name, { signal }, (lock) => {
      clearTimeout(grace);
      return write(lock);
    });
  } finally {
    clearTimeout(grace);
  }
}

/** For plain HTTP. Followers ask and the writer answers, because a hidden tab's own timers are slowed. */
function holdByChannel(
  { name, claim, follow, signal }: Turn,
  isWriter: (token: string) => Promise<boolean>,
): void {
  const channel = new BroadcastChannel(name);
  const say = (word: 'anyone?' | 'mine' | 'free'): void => {
    if (!signal.aborted) channel.postMessage(word);
  };
  let role: 'undecided' | 'follower' | 'writer' = 'undecided';
  let token: Promise<string | undefined> = Promise.resolve(undefined);
  let patience = 1;

  const timer = setInterval(() => {
    if (role === 'writer') return;
    if (--patience > 0) return say('anyone?');
    role = 'writer';
    token = claim().finally(() => say('mine'));
  }, GRACE_MS);

  channel.onmessage = async ({ data }) => {
    if (data === 'anyone?' && role === 'writer') say('mine');
    if (data === 'free') patience = 1;
    if (data !== 'mine') return;
    // When two tabs claim at once, the store knows which of them won.
    if (role === 'writer' && (await isWriter((await token) ?? ''))) return;
    patience = SILENCES;
    if (role !== 'follower' && !signal.aborted) follow();
    role = 'follower';
  };

  const leave = (): void => {
    if (role === 'writer') channel.postMessage('free');
  };
  // A page that comes back from the browser's cache may have been replaced as the writer.
  globalThis.addEventListener?.('pageshow', () => say('anyone?'), { signal });
  globalThis.addEventListener?.('pagehide', leave, { signal });
  signal.addEventListener('abort', () => {
    leave();
    clearInterval(timer);
    channel.close();
  });
  say('anyone?');
}
