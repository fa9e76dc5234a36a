import { messageOf } from '../../../common/errors';
import type { View } from '../session/view.svelte';

const POLL_MS = 500;
/** The codes of a command that somebody ended, which is no fault of its own. */
const KILLED = [130, 137, 143];

/** A start of the project's server from the preview. It outlasts the card, which goes whenever a port opens. */
export class Launch {
  /** What is running, if anything is. */
  command: string | undefined = $state();
  output = $state('');
  /** Why the last start left no server. */
  problem: string | undefined = $state();
  readonly #view: View;

  constructor(view: View) {
    this.#view = view;
  }

  async start(command: string): Promise<void> {
    [this.command, this.output, this.problem] = [command, '', undefined];
    const timer = setInterval(() => this.#readOutput().catch(() => {}), POLL_MS);
    try {
      const { exitCode, output } = await this.#view.session.runJob(command);
      if (KILLED.includes(exitCode)) this.output = '';
      else [this.output, this.problem] = [output, `The command ended with code ${exitCode}.`];
    } catch (error) {
      this.problem = messageOf(error);
    } finally {
      clearInterval(timer);
      this.command = undefined;
    }
  }

  async stop(): Promise<void> {
    if (this.#job) await this.#view.session.killJob(this.#job);
  }

  get #job(): number | undefined {
    const { jobs } = this.#view.state;
    return jobs.findLast(({ command, exitCode }) => command === this.command && exitCode === undefined)?.id;
  }

  async #readOutput(): Promise<void> {
    const { session, state } = this.#view;
    if (this.#job && state.ports.length === 0) this.output = await session.readJob(this.#job);
  }
}
