import type { WebContainer } from '@webcontainer/api';
import type { Calls } from '../../../common/rpc';
import { LIMITS } from '../sandbox';
import { within } from '../within';
import { startHelper, type HelperLink } from './helper-link';
import type { Shell, ShellOwner } from './protocol';

/** How long a shell gets to end its programs itself. One stuck in a regular expression never answers. */
const STOP_GRACE_MS = 500;

export const CLOSED = 'The sandbox was closed.';

export type ShellUser = Partial<Omit<ShellOwner, 'programStarted'>> & {
  listening?(port: number): void;
  /** It is about to be ended, and not by its own caller. */
  interrupted?(reason: string | undefined): void;
};

export interface RunningShell {
  peer: Calls<Shell>;
  end(): Promise<void>;
}

interface Slot {
  link: HelperLink<Shell>;
  user: ShellUser;
}

/** Each command and terminal gets a process of its own, so that the container can kill it whole. */
export class Shells {
  readonly #container: WebContainer;
  readonly #running = new Map<Slot, RunningShell>();
  /** Started ahead, to hide Node's start-up. */
  #spare: Slot;
  /** The one that started a program last comes last. */
  readonly #withPrograms = new Set<Slot>();
  #closed = false;

  constructor(container: WebContainer) {
    this.#container = container;
    this.#spare = this.#start();
  }

  async open(user: ShellUser): Promise<RunningShell> {
    if (this.#closed) throw new Error(CLOSED);
    if (this.#running.size >= LIMITS.processes) {
      throw new Error(`At most ${LIMITS.processes} commands run at once. End one first.`);
    }
    const slot = this.#spare;
    this.#spare = this.#start();
    slot.user = user;
    const { peer, ready, end: kill } = slot.link;
    let ended: Promise<void> | undefined;

    const stop = async (): Promise<void> => {
      await within(
        STOP_GRACE_MS,
        ready.then(() => peer.stop()),
        () => {},
      ).catch(() => {});
      kill(new Error('The shell was ended.'));
      user.endProgramInTerminal?.();
      this.#running.delete(slot);
      this.#withPrograms.delete(slot);
    };
    const shell = { peer, end: () => (ended ??= stop()) };
    this.#running.set(slot, shell);
    try {
      await ready;
      return shell;
    } catch (error) {
      await shell.end();
      throw error;
    }
  }

  /** The container does not say whose port it is. It is most likely the newest program's. */
  portOpened(port: number): void {
    [...this.#withPrograms].at(-1)?.user.listening?.(port);
  }

  /** Ends every command, and what runs in every terminal. */
  async interruptAll(reason?: string): Promise<void> {
    const running = [...this.#running];
    for (const [{ user }] of running) user.interrupted?.(reason);
    await Promise.all(running.map(([, shell]) => shell.end()));
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.interruptAll(CLOSED);
  }

  #start(): Slot {
    const owner: ShellOwner = {
      output: (stream, bytes) => slot.user.output?.(stream, bytes),
      mayStart: async (argv, cwd) => slot.user.mayStart?.(argv, cwd),
      jobs: async (method, args) => slot.user.jobs?.(method, args),
      programStarted: () => {
        this.#withPrograms.delete(slot);
        this.#withPrograms.add(slot);
      },
      runInTerminal: async (launch) => slot.user.runInTerminal?.(launch) ?? 126,
      endProgramInTerminal: () => slot.user.endProgramInTerminal?.(),
    };
    const slot: Slot = { link: startHelper<Shell>(this.#container, 'shell', owner), user: {} };
    return slot;
  }
}
