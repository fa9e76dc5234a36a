import type { InspectOptions } from 'node:util';
import { lacking, named } from '../errors.ts';
import { wantsColor } from './tty.ts';
import type { OutputStream, Program } from '../program.ts';
import { formatWithOptions, getStringWidth, inspect } from './inspect.ts';

interface ConsoleOptions {
  stdout: OutputStream;
  stderr?: OutputStream;
  colorMode?: boolean | 'auto';
  inspectOptions?: InspectOptions;
  groupIndentation?: number;
}

export function createConsole(program: Program): object {
  function Console(
    this: object | undefined,
    given: OutputStream | ConsoleOptions,
    stderr?: OutputStream,
  ): object {
    const methods = consoleMethods('write' in given ? { stdout: given, stderr } : given, () =>
      wantsColor(program),
    );
    return Object.assign(this instanceof Console ? this : Object.create(Console.prototype), methods);
  }
  // Read on each use: that makes the streams only when needed.
  const streams = {
    get stdout() {
      return program.process.stdout;
    },
    get stderr() {
      return program.process.stderr;
    },
  };
  const forced = (): boolean | 'auto' => (program.process.env.FORCE_COLOR ? wantsColor(program) : 'auto');
  const methods = consoleMethods(Object.assign(streams, { colorMode: forced() }), () => wantsColor(program));
  return Object.assign(methods, named({ Console }));
}

function consoleMethods(options: ConsoleOptions, colorful: () => boolean): object {
  const counts = new Map<string, number>();
  const timers = new Map<string, number>();
  const step = ' '.repeat(options.groupIndentation ?? 2);
  let indent = '';

  function print(stream: OutputStream, render: (settings: InspectOptions) => string): void {
    const { colorMode = 'auto', inspectOptions } = options;
    const colors = colorMode === 'auto' ? stream.isTTY === true && colorful() : colorMode;
    const text = render({ colors, ...inspectOptions });
    stream.write(`${indent ? indent + text.replaceAll('\n', `\n${indent}`) : text}\n`);
  }
  const log = (...args: unknown[]): void =>
    print(options.stdout, (settings) => formatWithOptions(settings, ...args));
  const error = (...args: unknown[]): void =>
    print(options.stderr ?? options.stdout, (settings) => formatWithOptions(settings, ...args));

  function group(...label: unknown[]): void {
    if (label.length > 0) log(...label);
    indent += step;
  }

  function timeLog(label = 'default', ...data: unknown[]): void {
    const started = timers.get(label);
    if (started === undefined) return error(`Warning: No such label '${label}' for console.timeLog()`);
    const elapsed = performance.now() - started;
    log(
      '%s: %s',
      label,
      elapsed < 1000 ? `${Number(elapsed.toFixed(3))}ms` : `${(elapsed / 1000).toFixed(3)}s`,
      ...data,
    );
  }

  function trace(...args: unknown[]): void {
    const holder = { name: 'Trace', message: formatWithOptions({}, ...args), stack: '' };
    Error.captureStackTrace(holder, trace);
    error(holder.stack);
  }

  return {
    ...{
      log,
      info: log,
      debug: log,
      dirxml: log,
      error,
      warn: error,
      trace,
      group,
      groupCollapsed: group,
      timeLog,
    },
    ...lacking('console', 'context'),
    createTask: () => ({ run: (task: () => unknown) => task() }),
    groupEnd: () => void (indent = indent.slice(step.length)),
    dir: (value: unknown, given?: InspectOptions) =>
      print(options.stdout, (settings) => inspect(value, { customInspect: false, ...settings, ...given })),
    table: (data: unknown, columns?: string[]) =>
      log(typeof data === 'object' && data ? tableOf(data, columns) : data),
    assert(holds: unknown, ...args: unknown[]) {
      if (!holds)
        error(args.length > 0 ? `Assertion failed: ${args[0]}` : 'Assertion failed', ...args.slice(1));
    },
    count(label = 'default') {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = 'default') => void counts.delete(label),
    time: (label = 'default') => void timers.set(label, performance.now()),
    timeEnd(label = 'default') {
      timeLog(label);
      timers.delete(label);
    },
    clear: () => void (options.stdout.isTTY && options.stdout.write('\x1b[1;1H\x1b[0J')),
    // Outside a debugger, Node's do nothing either.
    ...{ profile() {}, profileEnd() {}, timeStamp() {} },
  };
}

function tableOf(data: object, only?: string[]): string {
  const isObject = (value: unknown): value is Record<string, unknown> => Object(value) === value;
  const cell = (value: unknown): string => {
    const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
    return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
  };
  if (data instanceof Map) {
    return drawTable([
      ['(iteration index)', 'Key', 'Values'],
      ...[...data].map(([key, value], at) => [at, key, value].map(cell)),
    ]);
  }
  if (data instanceof Set) {
    return drawTable([
      ['(iteration index)', 'Values'],
      ...[...data].map((value, at) => [at, value].map(cell)),
    ]);
  }
  const rows = Object.entries(data);
  const names = only ?? Object.keys(Object.assign({}, ...rows.map(([, row]) => (isObject(row) ? row : {}))));
  const hasValues = !only && rows.some(([, row]) => !isObject(row));
  const body = rows.map(([index, row]) => [
    index,
    ...names.map((name) => (isObject(row) && Object.hasOwn(row, name) ? cell(row[name]) : '')),
    ...(hasValues ? [isObject(row) ? '' : cell(row)] : []),
  ]);
  return drawTable([['(index)', ...names, ...(hasValues ? ['Values'] : [])], ...body]);
}

function drawTable([head = [], ...body]: string[][]): string {
  const widths = head.map((_, at) =>
    [head, ...body].reduce((most, row) => Math.max(most, getStringWidth(row[at] ?? '')), 0),
  );
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const line = (row: string[]): string =>
    `│ ${row.map((text, at) => text + ' '.repeat((widths[at] ?? 0) - getStringWidth(text))).join(' │ ')} │`;
  return [rule('┌', '┬', '┐'), line(head), rule('├', '┼', '┤'), ...body.map(line), rule('└', '┴', '┘')].join(
    '\n',
  );
}
