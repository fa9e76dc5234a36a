import type { Call, Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { ProcessInfo } from '../../shell/job-table.ts';
import { parseOptions } from '../../shell/options.ts';
import { baseName } from '../../shell/paths.ts';
import { signalNumber, unlessKilled } from '../../shell/processes.ts';
import { Regex, translate } from '../../shell/regex.ts';

// These read the job table. A job stands for all that it runs: it has their ports, and answers to their names.

async function running(call: Call): Promise<ProcessInfo[]> {
  return (await call.system.processes.table.list()).filter(({ status }) => status === undefined);
}

const linesOf = ({ command, programs }: ProcessInfo): string[] => [command, ...programs];
const nameIn = (line: string): string => baseName(line.split(' ')[0] ?? '');
const nameOf = (info: ProcessInfo): string => nameIn(info.programs[0] ?? info.command);

/** Takes `-9` or `-KILL` out of the arguments. */
function takeSignal({ args }: Call, otherwise = 'TERM'): { signal: number; args: string[] } {
  const given = args.find((arg) => /^-(\d+|[A-Z]{3,})$/.test(arg));
  return { signal: signalNumber(given?.slice(1) ?? otherwise), args: args.filter((arg) => arg !== given) };
}

async function killAll(call: Call, targets: ProcessInfo[], signal: number): Promise<void> {
  if (signal === 0) return;
  const { table } = call.system.processes;
  await unlessKilled(call.signal, Promise.all(targets.map(({ pid }) => table.kill(pid, signal))));
}

/** A script that clears the way for its own server must not end itself. */
async function others(call: Call): Promise<ProcessInfo[]> {
  return (await running(call)).filter(({ pid }) => pid !== call.job?.pid);
}

async function matching(call: Call, args: string[]): Promise<{ found: ProcessInfo[]; lines: string[] }> {
  const options = parseOptions(args, 'f|full l a x n|newest o|oldest c|count', { status: 2 });
  const [pattern] = options.operands;
  if (pattern === undefined) throw new Failure('no matching criteria specified', 2);
  const regex = new Regex(translate(options.has('x') ? `^(${pattern})$` : pattern, 'extended'));
  const all = (await others(call)).filter((info) =>
    linesOf(info).some((line) => regex.test(options.has('f') ? line : nameIn(line))),
  );
  const found = options.has('n') ? all.slice(-1) : options.has('o') ? all.slice(0, 1) : all;
  call.status = found.length > 0 ? 0 : 1;
  const line = (info: ProcessInfo): string =>
    `${info.pid}${options.has('a') ? ` ${info.command}` : options.has('l') ? ` ${nameOf(info)}` : ''}`;
  return { found, lines: options.has('c') ? [String(found.length)] : found.map(line) };
}

const pgrep: Tool = async (call) => call.printLines((await matching(call, call.args)).lines);

const pkill: Tool = async (call) => {
  const { signal, args } = takeSignal(call);
  await killAll(call, (await matching(call, args)).found, signal);
};

const killall: Tool = async (call) => {
  const { signal, args } = takeSignal(call);
  const options = parseOptions(args, 'q|quiet w|wait');
  for (const name of options.operands) {
    const found = (await others(call)).filter((info) => linesOf(info).map(nameIn).includes(name));
    if (found.length > 0) await killAll(call, found, signal);
    else if (options.has('q')) call.status = 1;
    else await call.complain(`${name}: no process found`);
  }
};

const ps: Tool = async (call) => {
  const options = parseOptions(call.args, 'e A a u x f w p|pid= o= no-headers');
  const pids = options.get('p')?.split(/[\s,]+/);
  const rows = (await running(call))
    .filter(({ pid }) => !pids || pids.includes(String(pid)))
    .flatMap((info) => [...new Set(linesOf(info))].map((line) => ({ pid: info.pid, line })));
  if (!pids) rows.unshift({ pid: 1000, line: 'bash' });
  // `ps aux` and `ps -ef` have the process id second, which is where `awk '{print $2}'` looks.
  const full = options.has('f', 'u') || options.operands.some((letters) => letters.includes('u'));
  const columns = (options.all('o').join() || (full ? 'user,pid,command' : 'pid,cmd')).split(',');
  const table = rows.map(({ pid, line }) =>
    columns.map((column) => {
      const name = column.replace(/=$/, '');
      const value = { pid, user: 'user', comm: nameIn(line), cmd: line, args: line, command: line }[name];
      if (value === undefined) throw new Failure(`unknown column '${name}'. It has pid, user, comm and args`);
      return String(value);
    }),
  );
  if (!options.has('no-headers') && !columns.every((column) => column.endsWith('=')))
    table.unshift(columns.map((column) => column.toUpperCase()));
  await call.printLines(
    table.map((cells) =>
      cells
        .map((cell) => cell.padEnd(5))
        .join(' ')
        .trimEnd(),
    ),
  );
  call.status = rows.length > 0 ? 0 : 1;
};

async function listeners(call: Call, wanted: number[] = []): Promise<(ProcessInfo & { port: number })[]> {
  return (await running(call))
    .flatMap((info) => info.ports.map((port) => ({ ...info, port })))
    .filter(({ port }) => wanted.length === 0 || wanted.includes(port));
}

const lsof: Tool = async (call) => {
  const options = parseOptions(call.args, 'i=? s=? t n P a w');
  if (!options.has('i')) throw new Failure('this sandbox lists only ports: lsof -i, or lsof -ti:3000');
  const ports = [...options.all('i'), ...options.operands].flatMap(
    (address) => /:([\d,]+)$/.exec(address)?.[1]?.split(',').map(Number) ?? [],
  );
  const found = await listeners(call, ports);
  if (found.length === 0) call.status = 1;
  else if (options.has('t')) await call.printLines([...new Set(found.map(({ pid }) => String(pid)))]);
  else {
    const lines = found.map((one) => `${nameOf(one).padEnd(7)} ${one.pid} user TCP  *:${one.port} (LISTEN)`);
    await call.printLines(['COMMAND  PID USER NODE NAME', ...lines]);
  }
};

const fuser: Tool = async (call) => {
  const { signal, args } = takeSignal(call, 'KILL');
  const options = parseOptions(args, 'k|kill n|namespace= s|silent v');
  const ports = options.operands.map((name) => Number(name.replace(/\/tcp$/, '')));
  if (ports.length === 0 || ports.some(Number.isNaN))
    throw new Failure('this sandbox looks up only ports: fuser 3000/tcp');
  const found = await listeners(call, ports);
  call.status = found.length > 0 ? 0 : 1;
  if (!options.has('s')) await call.printLines(found.map(({ pid }) => ` ${pid}`));
  if (options.has('k')) await killAll(call, found, signal);
};

/** And `netstat`. */
const ss: Tool = async (call) => {
  parseOptions(call.args, 'l t u n p a');
  const lines = (await listeners(call)).map(
    (one) => `LISTEN ${`0.0.0.0:${one.port}`.padEnd(18)} users:(("${nameOf(one)}",pid=${one.pid}))`,
  );
  await call.printLines(['State  Local Address:Port Process', ...lines]);
};

export const PROCESS_TOOLS = { pgrep, pkill, killall, ps, lsof, fuser, ss, netstat: ss };
