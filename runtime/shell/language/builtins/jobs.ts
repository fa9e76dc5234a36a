import { Failure, Killed, SIGNALS } from '../../errors.ts';
import { parseOptions } from '../../options.ts';
import { type Job, signalNumber, unlessKilled } from '../../processes.ts';
import type { Shell } from '../shell.ts';
import type { Builtin } from './builtin.ts';

/** By process id, `%1` or `%%`. */
function findJob(shell: Shell, id: string): Job | undefined {
  const { jobs } = shell.system.processes;
  if (/^%[%+]?$/.test(id)) return shell.lastJob;
  return jobs.findLast((job) => (id.startsWith('%') ? `%${job.number}` : String(job.pid)) === id);
}

export const JOBS: Record<string, Builtin> = {
  async wait(call, shell) {
    const options = parseOptions(call.args, 'n', { status: 2 });
    if (options.has('n')) {
      if (shell.children.length === 0) throw new Failure('no jobs', 127);
      call.status = await unlessKilled(call.signal, Promise.race(shell.children.map((job) => job.done)));
      shell.children.splice(
        shell.children.findIndex((job) => job.status === call.status),
        1,
      );
    } else if (options.operands.length === 0) {
      await unlessKilled(call.signal, Promise.all(shell.children.splice(0).map((job) => job.done)));
    }
    for (const id of options.operands) {
      const job = findJob(shell, id);
      if (job) call.status = await unlessKilled(call.signal, job.done);
      else await call.complain(`pid ${id} is not a child of this shell`, 127);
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
    for (const id of ids) {
      const job = findJob(shell, id.replace(/^-/, ''));
      if (id === shell.computed('$')) {
        if (signal !== 0) throw new Killed(signal);
      } else if (!job || job.status !== undefined) {
        await call.complain(`(${id}) - No such process`);
      } else if (signal !== 0) {
        job.kill(signal);
        await unlessKilled(call.signal, job.done);
      }
    }
  },
  async jobs(call, shell) {
    const options = parseOptions(call.args, 'p l r', { status: 2 });
    const running = shell.system.processes.running();
    const line = (job: Job): string => {
      const mark = job === running.at(-1) ? '+' : job === running.at(-2) ? '-' : ' ';
      return `[${job.number}]${mark} ${options.has('l') ? job.pid : ''} Running                 ${job.command} &`;
    };
    await call.printLines(running.map((job) => (options.has('p') ? String(job.pid) : line(job))));
  },
  async fg(call, shell) {
    const job = findJob(shell, call.args[0] ?? '%');
    if (!job) throw new Failure('no such job');
    try {
      call.status = await unlessKilled(call.signal, job.done);
    } finally {
      job.kill(SIGNALS.INT);
    }
  },
  async disown(_call, shell) {
    shell.children.pop();
  },
};
