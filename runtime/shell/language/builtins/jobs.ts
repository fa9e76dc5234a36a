import type { Call } from '../../call.ts';
import { Failure, Killed, SIGNALS } from '../../errors.ts';
import type { ProcessInfo } from '../../job-table.ts';
import { parseOptions } from '../../options.ts';
import { signalNumber, unlessKilled } from '../../processes.ts';
import type { Shell } from '../shell.ts';
import type { Builtin } from './builtin.ts';

const isRunning = ({ status }: ProcessInfo): boolean => status === undefined;

/** The jobs that `%N` means here. A script counts its own from 1, so its `kill %1` ends nobody else's server. */
async function jobsOf({ system, ownJobs }: Shell): Promise<ProcessInfo[]> {
  const all = await system.processes.table.list();
  if (!ownJobs) return all.filter(({ job }) => job).sort((a, b) => (a.job ?? 0) - (b.job ?? 0));
  return all.flatMap((info) => {
    const job = ownJobs.findLastIndex(({ pid }) => pid === info.pid) + 1;
    return job ? [{ ...info, job }] : [];
  });
}

/** By process id, `%1`, `%%`, `%-`, `%start` or `%?part`. */
async function find(shell: Shell, id: string): Promise<ProcessInfo | undefined> {
  if (!id.startsWith('%')) {
    const all = await shell.system.processes.table.list();
    return all.find(({ aliases }) => aliases.includes(Number(id))) ?? all.find(({ pid }) => `${pid}` === id);
  }
  const jobs = await jobsOf(shell);
  const name = id.slice(1);
  if (/^\d+$/.test(name)) return jobs.find(({ job }) => job === Number(name));
  const running = jobs.filter(isRunning);
  if (/^[%+]?$/.test(name)) return running.at(-1) ?? jobs.at(-1);
  if (name === '-') return running.at(-2) ?? running.at(-1);
  return running.findLast(({ command }) =>
    name.startsWith('?') ? command.includes(name.slice(1)) : command.startsWith(name),
  );
}

/** Through the table, so that whoever runs this command can tell when it waits for a server. */
function waitFor(call: Call, pids: number[]): Promise<number> {
  return unlessKilled(call.signal, call.system.processes.table.wait(pids));
}

function describe({ job, pid, command, status }: ProcessInfo, mark: string, long: boolean): string {
  const state = status === undefined ? 'Running' : status === 0 ? 'Done' : `Exit ${status}`;
  return `[${job}]${mark} ${long ? pid : ''} ${state.padEnd(24)}${command}${status === undefined ? ' &' : ''}`;
}

export const JOBS: Record<string, Builtin> = {
  async wait(call, shell) {
    const options = parseOptions(call.args, 'n', { status: 2 });
    const { children } = shell;
    if (options.has('n')) {
      if (children.length === 0) throw new Failure('no jobs', 127);
      await waitFor(
        call,
        children.map(({ pid }) => pid),
      );
      const first = await Promise.race(children.map((job) => job.done.then(() => job)));
      children.splice(children.indexOf(first), 1);
      call.status = await first.done;
    } else if (options.operands.length === 0) {
      for (const { pid } of children.splice(0)) await waitFor(call, [pid]);
    }
    for (const id of options.operands) {
      // The table forgets a job whose number was taken again, but its own shell does not.
      const own = shell.system.processes.jobs.find(({ pid }) => `${pid}` === id);
      const pid = (own ?? (await find(shell, id)))?.pid;
      if (pid === undefined) await call.complain(`pid ${id} is not a child of this shell`, 127);
      else call.status = await waitFor(call, [pid]).then((status) => own?.done ?? status);
    }
  },
  async kill(call, shell) {
    const [first = '', second = ''] = call.args;
    if (first === '-l') return call.printLines(Object.keys(SIGNALS));
    const skip = first === '-s' || first === '-n' ? 2 : first.startsWith('-') ? 1 : 0;
    const signal =
      skip === 0 || first === '--' ? SIGNALS.TERM : signalNumber(skip === 2 ? second : first.slice(1));
    const ids = call.args.slice(skip).filter((id) => id !== '--');
    if (ids.length === 0) throw new Failure('usage: kill [-s sigspec | -signum] pid | jobspec ...', 2);
    // All are looked up first, since the end of one may take another with it.
    const targets = await Promise.all(ids.map((id) => find(shell, id.replace(/^-/, ''))));
    for (const [index, id] of ids.entries()) {
      const target = targets[index];
      if (id === shell.computed('$')) {
        if (signal !== 0) throw new Killed(signal);
      } else if (!target || !isRunning(target)) {
        await call.complain(id.startsWith('%') ? `${id}: no such job` : `(${id}) - No such process`);
      } else if (signal !== 0) {
        await unlessKilled(call.signal, shell.system.processes.table.kill(target.pid, signal));
      }
    }
  },
  async jobs(call, shell) {
    const options = parseOptions(call.args, 'p l r', { status: 2 });
    const { table, jobs: started } = shell.system.processes;
    const all = await jobsOf(shell);
    const running = all.filter(isRunning);
    const line = (info: ProcessInfo): string => {
      const mark = info.pid === running.at(-1)?.pid ? '+' : info.pid === running.at(-2)?.pid ? '-' : ' ';
      return options.has('p') ? String(info.pid) : describe(info, mark, options.has('l'));
    };
    // That an earlier command's job has ended by itself is news, as when a server has crashed.
    const isNews = ({ pid, killed }: ProcessInfo): boolean =>
      !killed && !options.has('p', 'r') && !started.some((job) => job.pid === pid);
    if (options.operands.length === 0)
      return call.printLines(all.filter((info) => isRunning(info) || isNews(info)).map(line));

    for (const operand of options.operands) {
      const info = await find(shell, operand.replace(/^%?/, '%'));
      if (!info) throw new Failure(`${operand}: no such job`);
      // Unlike bash: the output of an earlier command's job has no terminal to appear on.
      const elsewhere = !options.has('p') && !started.some(({ pid }) => pid === info.pid);
      const output = elsewhere && (await table.output(info.pid))?.trimEnd();
      await call.printLines([...(output ? [output] : []), line(info)]);
    }
  },
  async fg(call, shell) {
    const target = await find(shell, call.args[0] ?? '%');
    if (!target) throw new Failure('no such job');
    try {
      call.status = await waitFor(call, [target.pid]);
    } finally {
      await shell.system.processes.table.kill(target.pid, SIGNALS.INT);
    }
  },
  async disown(_call, shell) {
    shell.children.pop();
  },
};
