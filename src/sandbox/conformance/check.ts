import { fileNode } from '../nodes';
import type { FileChange, Process, Sandbox, SpawnOptions } from '../sandbox';

/** One promise of the Sandbox interface. It starts in an empty workspace, and throws when the promise is broken. */
export interface Check {
  name: string;
  run(sandbox: Sandbox): Promise<void>;
}

export interface Output {
  stdout: string;
  stderr: string;
}

export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export function file(path: string, content: string | Uint8Array, executable = false): FileChange {
  return { path, node: fileNode(content, executable) };
}

export const link = (path: string, target: string): FileChange => ({
  path,
  node: { kind: 'symlink', target },
});
export const folder = (path: string): FileChange => ({ path, node: { kind: 'folder' } });

/** A value that callbacks change, and that a check can wait on. */
export class Watched<T> {
  value: T;
  #waiting: (() => void)[] = [];

  constructor(value: T) {
    this.value = value;
  }

  readonly set = (value: T): void => {
    this.value = value;
    for (const wake of this.#waiting.splice(0)) wake();
  };

  async until(holds: (value: T) => boolean): Promise<T> {
    while (!holds(this.value)) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    return this.value;
  }
}

export async function start(
  sandbox: Sandbox,
  command: string,
  options: Partial<SpawnOptions> = {},
): Promise<{ process: Process; output: Watched<Output> }> {
  const output = new Watched({ stdout: '', stderr: '' });
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  const process = await sandbox.spawn(command, {
    onOutput(stream, bytes) {
      const text = decoders[stream].decode(bytes, { stream: true });
      output.set({ ...output.value, [stream]: output.value[stream] + text });
    },
    ...options,
  });
  return { process, output };
}

export async function run(
  sandbox: Sandbox,
  command: string,
  options: Partial<SpawnOptions> = {},
): Promise<Output & { code: number }> {
  const { process, output } = await start(sandbox, command, options);
  const code = await process.wait();
  return { code, ...output.value };
}

/** The stdout of a command that must succeed. */
export async function stdoutOf(
  sandbox: Sandbox,
  command: string,
  options?: Partial<SpawnOptions>,
): Promise<string> {
  const { code, stdout, stderr } = await run(sandbox, command, options);
  holds(code === 0, `\`${command}\` ended with code ${code}: ${stderr || stdout}`);
  return stdout;
}

export function holds(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new Error(problem);
}

export function same(actual: unknown, expected: unknown): void {
  const [got, wanted] = [show(actual), show(expected)];
  holds(got === wanted, `Expected ${wanted.slice(0, 400)}, but got ${got.slice(0, 400)}`);
}

export async function refuses(work: Promise<unknown>, what: string): Promise<void> {
  const refused = await work.then(
    () => false,
    () => true,
  );
  holds(refused, `${what} was not refused`);
}

/** JSON with sorted keys, so that equal values look equal. */
function show(value: unknown): string {
  const json = JSON.stringify(value, (_, part) => {
    if (part instanceof Uint8Array) return `bytes ${part.join()}`;
    if (!part || typeof part !== 'object' || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
  return json ?? 'undefined';
}
