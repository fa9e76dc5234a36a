import type { WebContainer, WebContainerProcess } from '@webcontainer/api';
import type { Terminal, TerminalOptions, TerminalSize } from '../sandbox';
import { within } from '../within';
import type { Launch } from './protocol';
import { KILLED, UNSTOPPABLE, type RunningShell, type Shells } from './shells';

const CTRL_C = '\x03';
/** The exit code can overtake the output, and the container may never end the stream. */
const LAST_OUTPUT_MS = 150;

/** The shell has pasted text marked, which a program does not expect. */
const PASTE_MARKS = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

interface Foreground {
  process: WebContainerProcess;
  keys: WritableStreamDefaultWriter<string>;
  /** Stops waiting for a program that will not die. */
  abandon(): void;
}

/** The shared shell reads the line. A program in the foreground then gets a real terminal, and the keys. */
export async function openTerminal(
  container: WebContainer,
  shells: Shells,
  { cols, rows, mayStart, jobs, onOutput }: TerminalOptions,
): Promise<Terminal> {
  let size: TerminalSize = { cols, rows };
  let foreground: Promise<Foreground> | undefined;
  let closed = false;

  async function runInTerminal({ file, args, cwd, env }: Launch): Promise<number> {
    let midLine = false;
    const write = (text: string): void => {
      if (text) midLine = !text.endsWith('\n');
      onOutput(text);
    };
    onOutput(PASTE_MARKS.off);
    let abandon: () => void;
    const abandoned = new Promise<number>((resolve) => (abandon = () => resolve(KILLED)));
    foreground = container
      .spawn(file, args, { cwd, env, terminal: size })
      .then((process) => ({ process, keys: process.input.getWriter(), abandon }));
    try {
      const { process } = await foreground;
      const output = process.output.pipeTo(new WritableStream({ write }));
      const code = await Promise.race([process.exit, abandoned]);
      await within(LAST_OUTPUT_MS, output, () => {});
      return code;
    } finally {
      foreground = undefined;
      // The prompt would be drawn over an unfinished line.
      onOutput(`${midLine ? '\r\n' : ''}${PASTE_MARKS.on}`);
    }
  }

  const program = async (): Promise<Foreground | undefined> => foreground?.catch(() => undefined);

  async function endProgram(): Promise<void> {
    const running = await program();
    running?.process.kill();
    if (!running || (await shells.confirmExit(running.process.exit))) return;
    onOutput(`\r\n${UNSTOPPABLE}\r\n`);
    running.abandon();
  }

  async function start(): Promise<RunningShell> {
    const decoder = new TextDecoder();
    const started = await shells.open({
      output: (_, bytes) => onOutput(decoder.decode(bytes, { stream: true })),
      mayStart,
      jobs,
      runInTerminal,
      endProgramInTerminal: () => void endProgram(),
      interrupted(reason) {
        onOutput(`\r\n${reason ?? 'The files were replaced, so this is a new shell.'}\r\n`);
        if (closed) return;
        shell = start();
        // If no new one starts, the next key gets the error.
        shell.catch(() => {});
      },
    });
    await started.peer.openTerminal(size, {
      guarded: mayStart !== undefined,
      sharesJobs: jobs !== undefined,
    });
    return started;
  }
  let shell = start();
  await shell;

  return {
    async write(keys) {
      if (closed) return;
      const running = await program();
      // Ctrl-C goes to the shell, which kills the program: the client has no way to send a signal.
      if (running && keys !== CTRL_C) return running.keys.write(keys);
      await (await shell).peer.type(keys);
    },
    async resize(next) {
      size = next;
      if (closed) return;
      (await program())?.process.resize(size);
      await (await shell).peer.resize(size);
    },
    async close() {
      closed = true;
      await (await shell.catch(() => undefined))?.end();
    },
  };
}
