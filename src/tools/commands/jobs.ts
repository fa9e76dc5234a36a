import type { RunningCommand } from './command';

export interface JobInfo {
  id: number;
  command: string;
  /** Absent while it runs. */
  exitCode?: number;
}

/** The commands that were left running in the background. */
export class Jobs {
  readonly #jobs = new Map<number, { command: RunningCommand; exitCode?: number }>();
  readonly #onChange: (jobs: JobInfo[]) => void;

  constructor(onChange: (jobs: JobInfo[]) => void = () => {}) {
    this.#onChange = onChange;
  }

  add(command: RunningCommand): number {
    const id = this.#jobs.size + 1;
    const record = (exitCode?: number): void => {
      this.#jobs.set(id, { command, exitCode });
      this.#onChange(this.list());
    };
    record();
    // It rejects when the sandbox itself is gone.
    command.exit.then(record, () => record(137));
    return id;
  }

  list(): JobInfo[] {
    return [...this.#jobs].map(([id, { command, exitCode }]) => ({ id, command: command.line, exitCode }));
  }

  output(id: number): string {
    return this.#commandOf(id).output();
  }

  async kill(id: number): Promise<void> {
    const command = this.#commandOf(id);
    await command.kill();
    await command.exit;
  }

  #commandOf(id: number): RunningCommand {
    const job = this.#jobs.get(id);
    if (!job) throw new Error(`There is no job ${id}. Run \`jobs\` to list them.`);
    return job.command;
  }
}
