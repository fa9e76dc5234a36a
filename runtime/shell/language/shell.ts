import type { Function as FunctionNode, Statement } from 'unbash';
import type { Setting, System } from '../call.ts';
import { Failure } from '../errors.ts';
import type { ShellFs } from '../host.ts';
import type { Job, Process } from '../processes.ts';
import { type Descriptors, outputAt } from '../streams.ts';
import { encode } from '../text.ts';
import { Variables } from './variables.ts';

/** Unwinds to the construct that `exit`, `return`, `break` or `continue` leaves. */
export class Jump extends Error {
  readonly to: 'exit' | 'return' | 'break' | 'continue';
  /** The exit code, or how many loops to leave. */
  count: number;

  constructor(to: Jump['to'], count: number) {
    super(to);
    this.to = to;
    this.count = count;
  }
}

/** An error that ends a script, such as an unset variable under `set -u`. */
export class Fatal extends Failure {}

export interface Source {
  text: string;
  /** As `BASH_SOURCE` names it; empty for a command line. */
  file: string;
}

/** Words run commands and commands expand words. This is the way back up, so that imports need not circle. */
export interface Interpreter {
  runSource(shell: Shell, source: Source): Promise<number>;
  runStatements(shell: Shell, statements: readonly Statement[]): Promise<number>;
  runFunction(shell: Shell, definition: FunctionNode): Promise<number>;
  /** Runs a forked or new shell to its end: nothing thrown gets out, and its EXIT trap runs. */
  runToExit(shell: Shell, work: () => Promise<number>): Promise<number>;
  /** Runs a function, a builtin or a program. */
  runWords(shell: Shell, argv: string[], skip?: 'functions'): Promise<number>;
  isBuiltin(name: string): boolean;
}

/** The state of one shell process. */
export class Shell {
  readonly system: System;
  readonly interpreter: Interpreter;
  readonly fs: ShellFs;
  cwd: string;
  descriptors: Descriptors;
  signal: AbortSignal;
  job: Process | undefined;
  variables: Variables;
  /** `$0`. */
  name = 'bash';
  positional: string[] = [];
  /** `$?`. */
  status = 0;
  /** Those of `set -o` and of `shopt` that are on, by their long names. */
  options = new Set<string>();
  functions = new Map<string, { definition: FunctionNode; source: Source }>();
  aliases = new Map<string, string>();
  traps = new Map<string, string>();
  folderStack: string[] = [];
  history: readonly string[] = [];
  /** The jobs that this very shell started, which `wait` waits for. */
  children: Job[] = [];
  lastJob: Job | undefined;
  /** The jobs that `%N` counts in a script, or in a subshell that has started one. Otherwise it counts the table's. */
  ownJobs: Job[] | undefined;
  /** False in a subshell and in a script. */
  outermost = true;
  /** The functions and sourced files under way, innermost first. */
  callStack: string[] = [];
  loopDepth = 0;
  /** Above zero inside a condition, where `set -e` does not apply. */
  conditionDepth = 0;
  /** The exit code of the last `$(…)` in the present command. */
  substitutionStatus: number | undefined;
  /** What to do when the present command ends. */
  cleanups: (() => Promise<void>)[] = [];
  /** How far `getopts` has come in a cluster such as `-abc`. */
  optionOffset = 1;
  source: Source = { text: '', file: '' };
  position = 0;
  started = Date.now();

  constructor(system: System, interpreter: Interpreter, { cwd, env, descriptors, signal, job }: Setting) {
    this.system = system;
    this.interpreter = interpreter;
    this.fs = system.runtime.fs;
    this.cwd = cwd;
    this.descriptors = descriptors;
    this.signal = signal;
    this.job = job;
    this.variables = Variables.from(env);
  }

  /** A subshell: it starts with all that this one has, and changes none of it. */
  fork(changes: Partial<Pick<Shell, 'descriptors' | 'signal' | 'job'>> = {}): Shell {
    const child = new Shell(this.system, this.interpreter, { ...this, env: {} });
    return Object.assign(child, this, changes, {
      variables: this.variables.copy(),
      options: new Set([...this.options].filter((option) => option !== 'interactive')),
      functions: new Map(this.functions),
      aliases: new Map(this.aliases),
      traps: new Map(),
      folderStack: [...this.folderStack],
      children: [],
      outermost: false,
      cleanups: [],
    });
  }

  setting(): Setting {
    return {
      cwd: this.cwd,
      env: this.variables.exported(),
      descriptors: this.descriptors,
      signal: this.signal,
      job: this.job,
    };
  }

  get line(): number {
    const { text } = this.source;
    let line = 1;
    for (let at = -1; (at = text.indexOf('\n', at + 1)) >= 0 && at < this.position;) line++;
    return line;
  }

  /** The parameters that the shell works out each time they are read. */
  computed(name: string): string | undefined {
    if (/^\d+$/.test(name)) return name === '0' ? this.name : this.positional[Number(name) - 1];
    const flags = { e: 'errexit', i: 'interactive', u: 'nounset', x: 'xtrace' };
    switch (name) {
      case '?':
        return String(this.status);
      case '#':
        return String(this.positional.length);
      case '!':
        return this.lastJob && String(this.lastJob.pid);
      case '-':
        return Object.entries(flags).reduce(
          (on, [flag, option]) => on + (this.options.has(option) ? flag : ''),
          'hB',
        );
      case '$':
      case 'BASHPID':
        return '1000';
      case 'RANDOM':
        return String(Math.floor(Math.random() * 32768));
      case 'SECONDS':
        return String(Math.floor((Date.now() - this.started) / 1000));
      case 'EPOCHSECONDS':
        return String(Math.floor(Date.now() / 1000));
      case 'EPOCHREALTIME':
        return (Date.now() / 1000).toFixed(6);
      case 'LINENO':
        return String(this.line);
      case 'FUNCNAME':
        return this.callStack[0];
      case 'BASH_SOURCE':
        return this.source.file || undefined;
      default:
        return undefined;
    }
  }

  /** How the shell's own messages begin. */
  get label(): string {
    return this.options.has('interactive') ? 'bash' : `${this.source.file || this.name}: line ${this.line}`;
  }

  async printError(text: string): Promise<void> {
    try {
      await outputAt(this.descriptors, 2).write(encode(text));
    } catch {
      // With stderr closed there is nowhere left to say so.
    }
  }

  async complain(message: string): Promise<void> {
    await this.printError(`${this.label}: ${message}\n`);
  }
}
