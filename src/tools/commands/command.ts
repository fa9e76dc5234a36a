import type { Sandbox, SandboxHost } from '../../sandbox/sandbox';

/** A server may print for hours. Only this much of the newest output is kept. */
const KEPT_OUTPUT = 32 * 2 ** 20;

/** A command that has been started, with what it has printed so far. */
export interface RunningCommand {
  line: string;
  /** Both streams in the order they came, as plain text. */
  output(): string;
  exit: Promise<number>;
  kill(): Promise<void>;
}

export interface CommandEvents {
  onText(text: string): void;
  onListen(port: number): void;
}

export async function startCommand(
  sandbox: Sandbox,
  line: string,
  { onText, onListen, ...host }: SandboxHost & CommandEvents,
): Promise<RunningCommand> {
  // One decoder a stream, as a character may be split between two of its chunks.
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let output = '';
  const process = await sandbox.spawn(line, {
    ...host,
    onListen,
    onOutput(stream, bytes) {
      const text = decoders[stream].decode(bytes, { stream: true });
      output = output.length > KEPT_OUTPUT ? output.slice(-KEPT_OUTPUT / 2) + text : output + text;
      onText(text);
    },
  });
  return { line, output: () => withoutEscapes(output), exit: process.wait(), kill: () => process.kill() };
}

/** Colours and cursor movements cost tokens, and tell a model nothing. */
function withoutEscapes(text: string): string {
  // eslint-disable-next-line no-control-regex
  return text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g, '');
}
