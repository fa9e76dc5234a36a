import type { Call, Tool } from '../../shell/call.ts';
import { Failure, SIGNALS } from '../../shell/errors.ts';
import { unescape } from '../../shell/format.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { Pipe } from '../../shell/pipe.ts';
import { signalNumber, withDeadline } from '../../shell/processes.ts';
import { splitLines } from '../../shell/text.ts';

function millisecondsIn(text: string, status: number): number {
  if (text === 'infinity') return Infinity;
  const match = /^(\d+\.?\d*|\.\d+)([smhd]?)$/.exec(text);
  if (!match) throw new Failure(`invalid time interval ‘${text}’`, status);
  return Number(match[1]) * 1000 * ({ m: 60, h: 3600, d: 86_400 }[match[2] ?? ''] ?? 1);
}

const timeout: Tool = async (call) => {
  const options = parseOptions(call.args, 's|signal= k|kill-after= preserve-status foreground', {
    stopAtOperand: true,
    status: 125,
  });
  const [duration = '', ...argv] = options.operands;
  if (argv.length === 0) throw new Failure('needs a duration and a command', 125);
  const signal = signalNumber(options.get('s') ?? 'TERM');
  await withDeadline(
    call.system.processes,
    call.signal,
    millisecondsIn(duration, 125) || Infinity,
    signal,
    async (deadline) => {
      call.status = await call.spawn(argv, { signal: deadline });
      if (
        deadline.aborted &&
        !call.signal.aborted &&
        !options.has('preserve-status') &&
        signal !== SIGNALS.KILL
      )
        call.status = 124;
    },
  );
};

const env: Tool = async (call) => {
  const options = parseOptions(call.args, 'i|ignore-environment u|unset= C|chdir= S 0|null', {
    stopAtOperand: true,
    status: 125,
  });
  const variables = new Map(options.has('i') ? [] : Object.entries(call.env));
  for (const name of options.all('u')) variables.delete(name);
  const argv = [...options.operands];
  for (let match; (match = /^([^=]+)=(.*)$/s.exec(argv[0] ?? '')); argv.shift())
    variables.set(match[1] ?? '', match[2] ?? '');
  if (argv.length > 0)
    call.status = await call.spawn(argv, {
      env: Object.fromEntries(variables),
      cwd: call.path(options.get('C') ?? '.'),
    });
  else
    await call.print(
      [...variables].map(([name, value]) => `${name}=${value}${options.has('0') ? '\0' : '\n'}`).join(''),
    );
};

/** The items of xargs' input, grouped by line. */
function itemsOf(text: string, options: Options): string[][] {
  const delimiter = options.has('0') ? '\0' : options.get('d');
  if (delimiter !== undefined) return splitLines(text, unescape(delimiter, 'printf')).map((item) => [item]);
  const word = options.has('I', 'i')
    ? /(?=\S)(?:\\.|'[^']*'|"[^"]*"|[^\\'"])+|['"]/g
    : /(?:\\.|'[^']*'|"[^"]*"|[^\s\\'"])+|['"]/g;
  const unquote = (item: string): string => {
    if (item === "'" || item === '"')
      throw new Failure(
        'unmatched quote; by default quotes are special to xargs unless you use the -0 option',
      );
    return item.replace(/\\(.)|'([^']*)'|"([^"]*)"/g, '$1$2$3');
  };
  return splitLines(text)
    .map((line) => (line.match(word) ?? []).map(unquote))
    .filter((items) => items.length > 0);
}

function inBatches<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

const xargs: Tool = async (call) => {
  const spec =
    '0|null d|delimiter= n|max-args= L|max-lines= I= i|replace=? r|no-run-if-empty t|verbose P|max-procs= a|arg-file=';
  const options = parseOptions(call.args, spec, { stopAtOperand: true });
  const command = options.operands.length > 0 ? options.operands : ['echo'];
  const lines = itemsOf(await call.readText(options.get('a') ?? '-'), options);
  const marker = options.get('I') ?? (options.has('i') ? options.get('i') || '{}' : undefined);
  const [perLines, perItems] = [options.integer('L'), options.integer('n')];
  const batches = perLines
    ? inBatches(lines, perLines).map((batch) => batch.flat())
    : inBatches(lines.flat(), perItems || 2 ** 20);
  if (batches.length === 0 && !options.has('r')) batches.push([]);
  const commands =
    marker === undefined
      ? batches.map((batch) => command.concat(batch))
      : lines.flat().map((item) => command.map((word) => word.split(marker).join(item)));
  const descriptors = new Map([...call.descriptors, [0, { input: Pipe.of() }]]);
  commands.reverse();
  async function work(): Promise<void> {
    for (let argv; call.status < 124 && (argv = commands.pop());) {
      await call.yieldToEventLoop();
      if (options.has('t')) await call.printError(`${argv.join(' ')}\n`);
      const status = await call.spawn(argv, { descriptors });
      if (status !== 0)
        call.status = status === 255 ? 124 : status > 128 ? 125 : status >= 126 ? status : 123;
    }
  }
  await Promise.all(Array.from({ length: Math.min((options.integer('P') ?? 1) || 8, 8) }, work));
};

/** For wrappers whose effect has no meaning here: they only run their command. */
function wrapper(spec: string): Tool {
  return async (call: Call) => {
    const { operands } = parseOptions(call.args, spec, { stopAtOperand: true, status: 125 });
    if (operands.length === 0) throw new Failure('missing operand', 125);
    call.status = await call.spawn(operands);
  };
}

export const LAUNCHERS: Record<string, Tool> = {
  timeout,
  env,
  xargs,
  nohup: wrapper(''),
  setsid: wrapper(''),
  nice: wrapper('n='),
  stdbuf: wrapper('i= o= e='),
  async sleep(call) {
    if (call.args.length === 0) throw new Failure('missing operand');
    await call.system.processes.sleep(
      call.args.reduce((sum, arg) => sum + millisecondsIn(arg, 1), 0),
      call.signal,
    );
  },
};
