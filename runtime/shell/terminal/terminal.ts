import { forEachChild, parse, type SyntaxNode } from 'unbash';
import { type Terminal, type TerminalOptions, type TerminalSize, WORKSPACE } from '../../contract.ts';
import type { System } from '../call.ts';
import { Killed, reasonOf, SIGNALS } from '../errors.ts';
import type { ShellRuntime } from '../host.ts';
import { createShell } from '../language/interpreter.ts';
import { Jump, type Shell } from '../language/shell.ts';
import { Pipe } from '../pipe.ts';
import { type Output, readAll } from '../streams.ts';
import { createSystem, DEFAULT_ENV } from '../system.ts';
import { decode, encode } from '../text.ts';
import { complete } from './complete.ts';
import { type Key, parseKeys } from './keys.ts';
import { LineEditor } from './line-editor.ts';
import { Screen, widthOf } from './screen.ts';

const BRACKETED_PASTE = '\x1b[?2004h';

function hasOpenHeredoc(node: SyntaxNode): boolean {
  let open = node.type === 'HereDoc' && !node.closing;
  forEachChild(node, (child) => (open ||= hasOpenHeredoc(child)));
  return open;
}

/** Whether more lines could finish it: an open quote, block or heredoc, or a trailing operator or backslash. */
function isUnfinished(text: string): boolean {
  const script = parse(text);
  const error = script.errors?.[0];
  if (error)
    return (
      error.message.startsWith('unterminated') ||
      (error.pos >= text.trimEnd().length && !/[<>]\s*$/.test(text))
    );
  return /(?<!\\)(\\\\)*\\$/.test(text) || hasOpenHeredoc(script);
}

interface Running {
  controller: AbortController;
  stdin: Pipe;
  /** The line being typed for it. */
  typed: string;
}

class ShellTerminal implements Terminal {
  readonly #system: System;
  readonly #screen: Screen;
  readonly #size: TerminalSize;
  readonly #editor = new LineEditor();
  #shell: Shell;
  #earlierLines = '';
  #unparsed = '';
  #running: Running | undefined;
  #closed = false;
  /** Keys are handled strictly in order, though completion has to wait for the file system. */
  #queue = Promise.resolve();

  constructor(options: TerminalOptions, runtime: ShellRuntime) {
    const { mayStart = runtime.mayStart, fetchPackage = runtime.fetchPackage, jobs = runtime.jobs } = options;
    this.#system = createSystem({ ...runtime, mayStart, fetchPackage, jobs });
    this.#size = { cols: options.cols, rows: options.rows };
    this.#screen = new Screen(options.cols, (text) => this.#closed || options.onOutput(text));
    this.#shell = this.#freshShell();
    options.onOutput(BRACKETED_PASTE);
    this.#draw();
  }

  #freshShell(): Shell {
    const decoder = new TextDecoder();
    const output: Output = {
      terminal: this.#size,
      write: async (bytes) => this.#screen.print(decoder.decode(bytes, { stream: true })),
    };
    const env = { ...DEFAULT_ENV, TERM: 'xterm-256color' };
    const descriptors = new Map([1, 2].map((number) => [number, { output }]));
    const shell = createShell(this.#system, {
      cwd: WORKSPACE,
      env,
      descriptors,
      signal: new AbortController().signal,
    });
    shell.options.add('interactive');
    shell.aliases.set('ll', 'ls -l');
    shell.history = this.#editor.history;
    return shell;
  }

  async write(input: string): Promise<void> {
    const { keys, rest } = parseKeys(this.#unparsed + input);
    this.#unparsed = rest;
    await this.#enqueue(async () => {
      for (const key of keys) await this.#press(key);
    });
  }

  async resize(size: TerminalSize): Promise<void> {
    Object.assign(this.#size, size);
    this.#screen.resize(size.cols);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#running?.controller.abort(new Killed(SIGNALS.HUP));
    this.#system.processes.killJobs(SIGNALS.HUP);
    await this.#system.processes.allEnded();
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue
      .then(work)
      .catch((error: unknown) => this.#screen.print(`bash: ${String(error)}\n`)));
  }

  #draw(): void {
    const { before, after, query } = this.#editor;
    const { cwd, status } = this.#shell;
    const prompt = `\x1b[1;34m${cwd.replace(/\p{Cc}/gu, '?')}\x1b[0m \x1b[${status === 0 ? 32 : 31}m$\x1b[0m `;
    const lead = query !== undefined ? `(search '${query}') ` : this.#earlierLines ? '> ' : prompt;
    this.#screen.draw(lead + before.replaceAll('\t', '    '), after.replaceAll('\t', '    '));
  }

  async #press(key: Key): Promise<void> {
    if (this.#closed) return;
    if (this.#running) return this.#forward(this.#running, key);
    if (key.name === 'enter') return this.#enter();
    if (key.name === 'tab') await this.#complete();
    else if (key.name === 'clear') this.#screen.print('\x1b[H\x1b[2J');
    else if (key.name === 'interrupt') {
      this.#screen.commit('^C');
      this.#editor.take();
      this.#earlierLines = '';
    } else this.#editor.press(key);
    this.#draw();
  }

  async #complete(): Promise<void> {
    const { insert, choices } = await complete(this.#shell, this.#editor.before);
    this.#editor.press({ name: 'text', text: insert });
    if (insert !== '' || choices.length < 2) return;
    const width = choices.reduce((widest, choice) => Math.max(widest, choice.length), 0) + 2;
    const perRow = Math.max(1, Math.floor(this.#size.cols / width));
    this.#screen.commit();
    this.#screen.print(
      choices.map((choice, index) => ((index + 1) % perRow ? choice.padEnd(width) : `${choice}\n`)).join(''),
    );
  }

  #enter(): void {
    this.#screen.commit();
    const text = this.#earlierLines + this.#editor.take();
    this.#earlierLines = isUnfinished(text) ? `${text}\n` : '';
    if (this.#earlierLines) return this.#draw();
    this.#editor.remember(text);
    const running = { controller: new AbortController(), stdin: new Pipe('interactive'), typed: '' };
    this.#running = running;
    void this.#run(text, running).then(() => this.#enqueue(() => this.#resume(running)));
  }

  async #run(text: string, { controller, stdin }: Running): Promise<void> {
    const shell = this.#shell;
    shell.signal = controller.signal;
    shell.descriptors = new Map([...shell.descriptors, [0, { input: stdin }]]);
    this.#system.processes.recover();
    try {
      const expanded = text.replace(/(?<=^\s*)\S+/, (word) => shell.aliases.get(word) ?? word);
      if (text.trim() !== '')
        shell.status = await shell.interpreter.runSource(shell, { text: expanded, file: '' });
    } catch (error) {
      if (error instanceof Killed) shell.status = error.status;
      else if (!(error instanceof Jump)) this.#screen.print(`bash: ${reasonOf(error)}\n`);
      else {
        this.#screen.print('The shell ended. This is a new one.\n');
        this.#shell = this.#freshShell();
      }
    }
  }

  /** What was typed during the command, and that it did not read, goes to the prompt. */
  async #resume({ stdin, typed }: Running): Promise<void> {
    this.#running = undefined;
    this.#draw();
    stdin.end();
    const unread = decode(await readAll(stdin, new AbortController().signal));
    for (const key of parseKeys(unread + typed).keys) await this.#press(key);
  }

  /** While a command runs, the terminal gathers a line at a time for it, as a tty does. */
  #forward(running: Running, key: Key): void {
    const send = (text: string): void => {
      this.#screen.print(text);
      const all = running.typed + text;
      const cut = all.lastIndexOf('\n') + 1;
      running.stdin.write(encode(all.slice(0, cut)));
      running.typed = all.slice(cut);
    };
    if (key.name === 'text') send(key.text);
    else if (key.name === 'enter') send('\n');
    else if (key.name === 'backspace') {
      const last = [...running.typed].at(-1) ?? '';
      running.typed = running.typed.slice(0, running.typed.length - last.length);
      if (last) this.#screen.print('\b \b'.repeat(widthOf(last)));
    } else if (key.name === 'endOfInput') {
      running.stdin.write(encode(running.typed));
      if (running.typed === '') running.stdin.end();
      running.typed = '';
    } else if (key.name === 'interrupt') {
      this.#screen.print('^C');
      running.typed = '';
      running.controller.abort(new Killed(SIGNALS.INT));
      // Whatever is typed from here on is for the prompt.
      running.stdin.abandon();
      running.stdin = new Pipe('interactive');
    }
  }
}

/** An interactive bash over the runtime: one shell, whose folder, variables and jobs last from line to line. */
export function openShellTerminal(options: TerminalOptions, runtime: ShellRuntime): Terminal {
  return new ShellTerminal(options, runtime);
}
