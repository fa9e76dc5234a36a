import type { WebContainer } from '@webcontainer/api';
import type { Calls } from '../../../common/rpc';
import { LIMITS } from '../sandbox';
import { within } from '../within';
import { startHelper, type HelperLink } from './helper-link';
import type { Shell, ShellOwner } from './protocol';

/** How long a shell gets to end its programs itself. One stuck in a regular expression never answers. */
const STOP_GRACE_MS = 500;

/** How long a killed process gets to exit. One in a busy loop may never: stackblitz/webcontainer-core#1121. */
const EXIT_LIMIT_MS = 4000;

export const KILLED = 137;
export const CLOSED = 'The sandbox was closed.';

export const UNSTOPPABLE =
  'WebContainer could not stop the command, so it may still be running. Restarting the sandbox ends it.';

export type ShellUser = Partial<Omit<ShellOwner, 'programStarted'>> & {
  listening?(port: number): void;
  /** It is about to be ended, and not by its own caller. */
  interrupted?(reason: string | undefined): void;
};

export interface RunningShell {
  peer: Calls<Shell>;
  /** False when something that it started is still running. */
  end(): Promise<boolean>;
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
  readonly #onUnstoppable: (() => void) | undefined;

  constructor(container: WebContainer, onUnstoppable?: () => void) {
    this.#onUnstoppable = onUnstoppable;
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
    const { peer, ready, end: kill, exited } = slot.link;
    let ended: Promise<boolean> | undefined;

    const stop = async (): Promise<boolean> => {
      const running = await within(
        STOP_GRACE_MS,
        ready.then(() => peer.stop()),
        () => undefined,
      ).catch(() => 0);
      // Only the shell can tell when its programs exit, so it must outlive them.
      const programsExited = !running || (await this.confirmExit(peer.programsExited()));
      kill(new Error('The shell was ended.'));
      user.endProgramInTerminal?.();
      const shellExited = running !== undefined || (await this.confirmExit(exited));
      this.#running.delete(slot);
      this.#withPrograms.delete(slot);
      return programsExited && shellExited;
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

  /** Whether a process that was killed has exited. It does not wait for ever. */
  async confirmExit(exit: Promise<unknown>): Promise<boolean> {
    const hasExited = await within(
      EXIT_LIMIT_MS,
      exit.then(
        () => true,
        () => true,
      ),
      () => false,
    );
    if (!hasExited && !this.#closed) this.#onUnstoppable?.();
    return hasExited;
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
