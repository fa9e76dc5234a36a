import { Killed, reasonOf, systemError } from './errors.ts';
import type { Input, ShellFs, ShellRuntime } from './host.ts';
import { resolvePath } from './paths.ts';
import type { Process, Processes } from './processes.ts';
import {
  type Descriptors,
  inputAt,
  openInput,
  openOutput,
  type Output,
  outputAt,
  readAll,
  readThrough,
} from './streams.ts';
import { decode, encode, joinLines, splitLines } from './text.ts';

/** All that a process inherits from the one that starts it. */
export interface Setting {
  cwd: string;
  env: Record<string, string>;
  descriptors: Descriptors;
  signal: AbortSignal;
  /** The background job that it is part of. */
  job?: Process;
  /** How a message about a failure to start begins. */
  label?: string;
}

export interface System {
  runtime: ShellRuntime;
  processes: Processes;
  /** Starts a program, once `mayStart` agrees. */
  spawn(argv: string[], setting: Setting): Promise<number>;
  /** The path of the program that this name would start. */
  locate(name: string, setting: Pick<Setting, 'cwd' | 'env'>): Promise<string | undefined>;
}

/** A command. It reports through its call, or throws a `Failure`. */
export type Tool = (call: Call) => Promise<void>;

/** One run of a command: its arguments, its surroundings and its exit code. */
export class Call {
  readonly name: string;
  readonly args: string[];
  readonly system: System;
  readonly fs: ShellFs;
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly descriptors: Descriptors;
  readonly signal: AbortSignal;
  readonly job: Process | undefined;
  readonly stdin: Input;
  readonly stdout: Output;
  readonly stderr: Output;
  status = 0;

  constructor(name: string, args: string[], system: System, setting: Setting) {
    this.name = name;
    this.args = args;
    this.system = system;
    this.fs = system.runtime.fs;
    this.cwd = setting.cwd;
    this.env = setting.env;
    this.descriptors = setting.descriptors;
    this.signal = setting.signal;
    this.job = setting.job;
    this.stdin = inputAt(setting.descriptors, 0);
    this.stdout = outputAt(setting.descriptors, 1);
    this.stderr = outputAt(setting.descriptors, 2);
  }

  /** Absolute. An empty name, as from an unset variable, is an error and never the current folder. */
  path(name: string): string {
    if (name === '') throw systemError('ENOENT');
    return resolvePath(this.cwd, name);
  }

  async yieldToEventLoop(): Promise<void> {
    await this.system.processes.yieldToEventLoop(this.signal);
  }

  async print(data: string | Uint8Array): Promise<void> {
    await this.yieldToEventLoop();
    if (data.length > 0) await this.stdout.write(typeof data === 'string' ? encode(data) : data);
  }

  async printLines(lines: string[]): Promise<void> {
    await this.print(joinLines(lines));
  }

  async printError(text: string): Promise<void> {
    try {
      if (text !== '') await this.stderr.write(encode(text));
    } catch (error) {
      // With stderr closed there is nowhere left to say so.
      if (error instanceof Killed) throw error;
    }
  }

  /** Reports a problem and sets the exit code, but carries on. */
  async complain(message: string, status = 1): Promise<void> {
    this.status = status;
    await this.printError(`${this.name}: ${message}\n`);
  }

  /** Runs `work`; if it throws, complains with `subject` and the reason. */
  async attempt(subject: string, work: () => Promise<unknown>, status = 1): Promise<void> {
    try {
      await work();
    } catch (error) {
      await this.complain(`${subject}: ${reasonOf(error)}`, status);
    }
  }

  /** A file, a device, or stdin for '-'. */
  async open(name: string): Promise<Input> {
    return name === '-' ? this.stdin : openInput(this, name);
  }

  async read(name: string): Promise<Uint8Array> {
    return readAll(await this.open(name), this.signal);
  }

  async readText(name: string): Promise<string> {
    return decode(await this.read(name));
  }

  async write(name: string, data: string | Uint8Array): Promise<void> {
    const output = await openOutput(this, name, 'replace');
    await output.write(typeof data === 'string' ? encode(data) : data);
  }

  /** Visits each named file, or stdin if there is none. One that cannot be read is complained of and skipped. */
  async eachInput(
    names: string[],
    visit: (input: Input, name: string) => Promise<void>,
    subject = (name: string): string => name,
  ): Promise<void> {
    for (const name of names.length > 0 ? names : ['-']) {
      let input: Input | undefined;
      await this.attempt(subject(name), async () => (input = await this.open(name)));
      if (input) await visit(input, name);
    }
  }

  /** The whole lines that have arrived so far, with their ends. Undefined at the end of input. */
  async nextText(input: Input, end = '\n'): Promise<string | undefined> {
    await this.yieldToEventLoop();
    const bytes = await readThrough(input, this.signal, end.charCodeAt(0), 'last');
    return bytes && decode(bytes);
  }

  /** Prints what `change` makes of each line, as the lines arrive. Undefined drops a line. */
  async mapLines(names: string[], change: (line: string) => string | undefined): Promise<void> {
    await this.eachInput(names, async (input) => {
      for (let text; (text = await this.nextText(input));) {
        await this.printLines(splitLines(text).flatMap((line) => change(line) ?? []));
      }
    });
  }

  async allLines(names: string[], end = '\n'): Promise<string[]> {
    const files: string[][] = [];
    await this.eachInput(names, async (input) => {
      files.push(splitLines(decode(await readAll(input, this.signal)), end));
    });
    return files.flat();
  }

  spawn(argv: string[], changes: Partial<Setting> = {}): Promise<number> {
    const { cwd, env, descriptors, signal, job } = this;
    return this.system.spawn(argv, { cwd, env, descriptors, signal, job, label: this.name, ...changes });
  }
}
