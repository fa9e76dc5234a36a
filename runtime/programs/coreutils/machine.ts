import type { Call, Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';
import { type Job, signalNumber } from '../../shell/processes.ts';
import { Regex, translate } from '../../shell/regex.ts';

function says(text: string): Tool {
  return async (call) => {
    parseOptions(call.args, '');
    await call.print(text);
  };
}

function matchingJobs(call: Call, args: string[]): Job[] {
  const options = parseOptions(args, 'f|full l a x', { status: 2 });
  const [pattern] = options.operands;
  if (pattern === undefined) throw new Failure('no matching criteria specified', 2);
  const regex = new Regex(translate(pattern, 'extended'));
  const jobs = call.system.processes.running().filter((job) => regex.test(job.command));
  call.status = jobs.length > 0 ? 0 : 1;
  return jobs;
}

const ONLY_OWN_JOBS =
  'only jobs started with & in this same shell are visible here, not commands that an earlier call left running';

const pkill: Tool = async (call) => {
  const given = call.args.find((arg) => /^-(\d+|[A-Z]{3,})$/.test(arg));
  const jobs = matchingJobs(
    call,
    call.args.filter((arg) => arg !== given),
  );
  if (jobs.length === 0) throw new Failure(`nothing matched; ${ONLY_OWN_JOBS}`);
  for (const job of jobs) job.kill(signalNumber(given?.slice(1) ?? 'TERM'));
  await Promise.all(jobs.map((job) => job.done));
};

export const MACHINE_TOOLS: Record<string, Tool> = {
  whoami: says('user\n'),
  hostname: says('sandbox\n'),
  nproc: says('1\n'),
  clear: says('\x1b[H\x1b[2J\x1b[3J'),
  sync: says(''),
  pkill,
  killall: pkill,
  pgrep: (call) => call.printLines(matchingJobs(call, call.args).map((job) => String(job.pid))),
  async ps(call) {
    await call.printLines([
      '  PID CMD',
      ' 1000 bash',
      ...call.system.processes.running().map((job) => ` ${job.pid} ${job.command}`),
    ]);
    await call.complain(ONLY_OWN_JOBS, 0);
  },
  async id(call) {
    const options = parseOptions(call.args, 'u g n');
    await call.printLines([
      options.has('n')
        ? 'user'
        : options.has('u', 'g')
          ? '1000'
          : 'uid=1000(user) gid=1000(user) groups=1000(user)',
    ]);
  },
  async uname(call) {
    const options = parseOptions(call.args, 'a|all s n r m');
    const facts = Object.entries({ s: 'Linux', n: 'sandbox', r: 'tabwright', m: 'wasm32' });
    await call.printLines([
      facts.flatMap(([key, fact]) => (options.has('a', key) ? fact : [])).join(' ') || 'Linux',
    ]);
  },
  async printenv(call) {
    if (call.args.length === 0)
      return call.printLines(Object.entries(call.env).map(([name, value]) => `${name}=${value}`));
    const values = parseOptions(call.args, '').operands.flatMap((name) => call.env[name] ?? []);
    await call.printLines(values);
    call.status = values.length < call.args.length ? 1 : 0;
  },
  async which(call) {
    for (const name of parseOptions(call.args, 'a').operands) {
      const path = await call.system.locate(name, call);
      if (path === undefined) call.status = 1;
      else await call.printLines([path]);
    }
  },
};
