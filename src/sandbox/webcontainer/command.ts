import type { Process, SpawnOptions } from '../sandbox';
import { KILLED, UNSTOPPABLE, type Shells } from './shells';

/** `afterwards` runs before the exit code is given out. */
export async function spawnCommand(
  shells: Shells,
  command: string,
  { cwd, env, stdin, mayStart, jobs, onOutput, onListen }: SpawnOptions,
  afterwards: () => Promise<void>,
): Promise<Process> {
  let killed = false;
  const say = (text: string): void => onOutput('stderr', new TextEncoder().encode(`${text}\n`));
  const shell = await shells.open({
    output: onOutput,
    mayStart,
    jobs,
    listening: onListen,
    interrupted(reason) {
      killed = true;
      if (reason) say(`The command was ended. ${reason}`);
    },
  });

  async function run(): Promise<number> {
    const code = await shell.peer
      .run(command, { cwd, env, stdin, guarded: mayStart !== undefined, sharesJobs: jobs !== undefined })
      .catch((error: Error) => {
        if (!killed) say(error.message);
        return KILLED;
      });
    await afterwards();
    if (!(await shell.end())) say(UNSTOPPABLE);
    return killed ? code || KILLED : code;
  }
  const exit = run();
  // Input for a command that has ended goes nowhere, as it does in a pipe.
  const ignore = (): void => {};

  return {
    wait: () => exit,
    write: (bytes) => shell.peer.write(bytes).catch(ignore),
    endInput: () => shell.peer.endInput().catch(ignore),
    async kill() {
      killed = true;
      await shell.end();
    },
  };
}
