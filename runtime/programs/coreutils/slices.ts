import { toLatin1, fromLatin1 } from '../../../common/bytes.ts';
import type { Call, Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import type { Input } from '../../shell/host.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { openOutput, type Output, readAll, readChunk } from '../../shell/streams.ts';
import { decode, splitAfterNewlines, encode } from '../../shell/text.ts';

const NEWLINE = 10;

/** A count with a suffix such as K or MB. */
export function parseSize(text: string): number {
  const match = /^[-+]?(\d+)(?:([kKMG])(B|iB)?)?$/.exec(text);
  if (!match) throw new Failure(`invalid number: '${text}'`);
  const power = match[2] ? 'KMG'.indexOf(match[2].toUpperCase()) + 1 : 0;
  return Number(match[1]) * (match[3] === 'B' ? 1000 : 1024) ** power;
}

function showControls(line: string): string {
  return toLatin1(encode(line)).replace(/[^\t\n -~]/g, (char) => {
    const code = char.charCodeAt(0);
    const low = code & 127;
    return (
      (code > 127 ? 'M-' : '') +
      (low < 32 || low === 127 ? `^${String.fromCharCode(low ^ 64)}` : String.fromCharCode(low))
    );
  });
}

const cat: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'n|number b|number-nonblank s|squeeze-blank A|show-all E|show-ends T|show-tabs v|show-nonprinting e t u',
  );
  let number = 0;
  let previous = '';
  function decorate(line: string): string {
    const [before, blank] = [previous, line === '\n'];
    previous = line;
    if (options.has('s') && blank && before === '\n') return '';
    let text = options.has('A', 'v', 'e', 't') ? showControls(line) : line;
    if (options.has('A', 'T', 't')) text = text.replaceAll('\t', '^I');
    if (options.has('A', 'E', 'e')) text = text.replace('\r\n', '^M\n').replace('\n', '$\n');
    const numbered =
      (options.has('b') ? !blank : options.has('n')) && (before === '' || before.endsWith('\n'));
    return numbered ? `${String(++number).padStart(6)}\t${text}` : text;
  }
  await call.eachInput(options.operands, async (input) => {
    if (options.list.length === 0)
      for (let chunk; (chunk = await readChunk(input, call.signal));) await call.print(chunk);
    else
      for (let text; (text = await call.nextText(input));)
        await call.print(splitAfterNewlines(text).map(decorate).join(''));
  });
};

/** The part that head and tail share: the amount, and a heading for each of several files. */
async function eachHeaded(
  call: Call,
  options: Options,
  visit: (input: Input, amount: string, unit: 'lines' | 'bytes', name: string) => Promise<void>,
): Promise<void> {
  const unit = options.last('n', 'c') ?? 'n';
  const headed = options.has('v') || (options.operands.length > 1 && !options.has('q'));
  let gap = '';
  await call.eachInput(
    options.operands,
    async (input, name) => {
      if (headed) await call.print(`${gap}==> ${name === '-' ? 'standard input' : name} <==\n`);
      gap = '\n';
      await visit(input, options.get(unit) ?? '10', unit === 'c' ? 'bytes' : 'lines', name);
    },
    (name) => `cannot open '${name}' for reading`,
  );
}

/** Where the last `count` lines or bytes begin. */
function startOfLast(bytes: Uint8Array, count: number, unit: 'lines' | 'bytes'): number {
  if (unit === 'bytes') return Math.max(0, bytes.length - count);
  let start = bytes.length;
  for (let left = count; left > 0 && start > 0; left--)
    start = start < 2 ? 0 : bytes.lastIndexOf(NEWLINE, start - 2) + 1;
  return start;
}

/** Reads exactly the first `count` lines or bytes, and leaves the rest in the input. */
async function takeFirst(
  call: Call,
  input: Input,
  count: number,
  unit: 'lines' | 'bytes',
  use?: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  for (let chunk, left = count; left > 0 && (chunk = await readChunk(input, call.signal));) {
    let end = unit === 'bytes' ? Math.min(left, chunk.length) : 0;
    left -= end;
    while (unit === 'lines' && left > 0 && end < chunk.length) {
      end = chunk.indexOf(NEWLINE, end) + 1 || chunk.length;
      if (chunk[end - 1] === NEWLINE) left--;
    }
    input.unread(chunk.subarray(end));
    await use?.(chunk.subarray(0, end));
  }
}

const HEAD_OPTIONS = 'n|lines= c|bytes= q|quiet|silent v|verbose';

const head: Tool = (call) =>
  eachHeaded(call, parseOptions(call.args, HEAD_OPTIONS, { number: 'n' }), async (input, amount, unit) => {
    if (!amount.startsWith('-'))
      return takeFirst(call, input, parseSize(amount), unit, (bytes) => call.print(bytes));
    const bytes = await readAll(input, call.signal);
    await call.print(bytes.subarray(0, startOfLast(bytes, parseSize(amount), unit)));
  });

const tail: Tool = async (call) => {
  const args = call.args.map((arg, index) => (index === 0 && /^\+\d+$/.test(arg) ? `-n${arg}` : arg));
  const options = parseOptions(args, `${HEAD_OPTIONS} f|F|follow`, { number: 'n' });
  const followed = new Map<string, number>();
  await eachHeaded(call, options, async (input, amount, unit, name) => {
    if (options.has('f') && name !== '-') {
      const present = await readAll(input, call.signal);
      followed.set(name, present.length);
      input.unread(present);
    }
    if (amount.startsWith('+')) {
      await takeFirst(call, input, parseSize(amount) - 1, unit);
      for (let chunk; (chunk = await readChunk(input, call.signal));) await call.print(chunk);
    } else {
      const bytes = await readAll(input, call.signal);
      await call.print(bytes.subarray(startOfLast(bytes, parseSize(amount), unit)));
    }
  });
  while (followed.size > 0) {
    await call.system.processes.sleep(100, call.signal);
    for (const [name, seen] of followed) {
      const bytes = await call.read(name);
      await call.print(bytes.subarray(bytes.length < seen ? 0 : seen));
      followed.set(name, bytes.length);
    }
  }
};

const tee: Tool = async (call) => {
  const options = parseOptions(call.args, 'a|append i');
  const outputs: Output[] = [];
  for (const name of options.operands) {
    await call.attempt(name, async () =>
      outputs.push(await openOutput(call, name, options.has('a') ? 'append' : 'replace')),
    );
  }
  for (let chunk; (chunk = await readChunk(call.stdin, call.signal));) {
    await call.print(chunk);
    for (const output of outputs) await output.write(chunk);
  }
};

const COUNTERS: Record<string, (bytes: Uint8Array) => number> = {
  l(bytes) {
    let count = 0;
    for (let at = -1; (at = bytes.indexOf(NEWLINE, at + 1)) >= 0;) count++;
    return count;
  },
  w: (bytes) => decode(bytes).match(/\S+/g)?.length ?? 0,
  m: (bytes) => bytes.reduce((count, byte) => count + Number((byte & 0xc0) !== 0x80), 0),
  c: (bytes) => bytes.length,
  L(bytes) {
    const widthOf = (line: string): number =>
      [...line].reduce((at, char) => (char === '\t' ? at + 8 - (at % 8) : at + 1), 0);
    return decode(bytes)
      .split(/[\r\n]/)
      .reduce((longest, line) => Math.max(longest, widthOf(line)), 0);
  },
};

const wc: Tool = async (call) => {
  const options = parseOptions(call.args, 'l|lines w|words m|chars c|bytes L|max-line-length');
  const counters = Object.entries(COUNTERS).filter(([key]) =>
    options.list.length > 0 ? options.has(key) : 'lwc'.includes(key),
  );
  const rows: [name: string, counts: number[]][] = [];
  let size = 0;
  let width = 1;
  await call.eachInput(options.operands, async (input, name) => {
    const bytes = await readAll(input, call.signal);
    size += bytes.length;
    // GNU wc sizes its columns from the files before it reads them, and guesses for a pipe.
    if (name === '-' && call.descriptors.get(0)?.from !== 'file') width = 7;
    rows.push([options.operands.length > 0 ? ` ${name}` : '', counters.map(([, count]) => count(bytes))]);
  });
  const total = ([key]: (typeof counters)[number], column: number): number =>
    rows.reduce(
      (sum, [, counts]) => (key === 'L' ? Math.max(sum, counts[column] ?? 0) : sum + (counts[column] ?? 0)),
      0,
    );
  if (options.operands.length > 1) rows.push([' total', counters.map(total)]);
  width = counters.length === 1 && options.operands.length < 2 ? 1 : Math.max(width, String(size).length);
  await call.printLines(
    rows.map(([name, counts]) => counts.map((count) => String(count).padStart(width)).join(' ') + name),
  );
};

const base64: Tool = async (call) => {
  const options = parseOptions(call.args, 'd|decode w|wrap=');
  await call.eachInput(options.operands, async (input) => {
    const text = toLatin1(await readAll(input, call.signal));
    if (options.has('d')) {
      if (!/^([A-Za-z\d+/]*={0,2})*$/.test(text.replace(/\s/g, ''))) throw new Failure('invalid input');
      return call.print(
        fromLatin1(
          text
            .split(/=+/)
            .map((part) => atob(part))
            .join(''),
        ),
      );
    }
    const width = options.integer('w') ?? 76;
    await call.print(width === 0 ? btoa(text) : btoa(text).replace(new RegExp(`.{1,${width}}`, 'g'), '$&\n'));
  });
};

export const SLICE_TOOLS = { cat, less: cat, more: cat, head, tail, tee, wc, base64 } satisfies Record<
  string,
  Tool
>;
