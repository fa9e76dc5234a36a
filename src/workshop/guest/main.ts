// Runs in the embedded runtime, and calls a learner's or a course's code for the worker. See run/guest.ts.
import { Unmet } from './lesson.ts';

type Callable = (...args: unknown[]) => unknown;

type Incoming =
  | { id: number; module: string; path: string[]; args: unknown[]; abilities: string[] }
  | { answers: number; value?: unknown; error?: string };

const MARK = '\x1e';
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let questions = 0;

/** Whatever else is on stdout was printed by the code. */
const write = process.stdout.write.bind(process.stdout);
const send = (message: object): void => void write(`${MARK}${JSON.stringify(message)}\n`);

function hostFor(within: number, abilities: string[]): Record<string, Callable> {
  const ask = (ability: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      waiting.set(++questions, { resolve, reject });
      send({ question: questions, within, ability, args });
    });
  return Object.fromEntries(abilities.map((name) => [name, (...args) => ask(name, args)]));
}

/** Calls what lies at `path` among a module's exports, or returns it if it is no function. */
async function invoke(module: string, path: string[], args: unknown[]): Promise<unknown> {
  let owner: unknown;
  let value: unknown = await import(/* @vite-ignore */ `/workspace/${module}`);
  for (const key of path) [owner, value] = [value, (value as Record<string, unknown> | undefined)?.[key]];
  if (typeof value === 'function') return Reflect.apply(value, owner, args);
  return value;
}

/** A module's exports, with the word 'function' in place of what cannot travel. */
function outline(value: unknown): unknown {
  const named = (_: string, part: unknown): unknown => (typeof part === 'function' ? 'function' : part);
  return JSON.parse(JSON.stringify({ ...(value as object) }, named));
}

function describe(error: unknown): object {
  if (error instanceof Unmet) return { unmet: { expected: error.expected, happened: error.happened } };
  if (!(error instanceof Error)) return { error: { message: String(error) } };
  return { error: { name: error.name, message: String(error.message), stack: String(error.stack) } };
}

async function receive(message: Incoming): Promise<void> {
  if ('answers' in message) {
    const question = waiting.get(message.answers);
    waiting.delete(message.answers);
    return message.error ? question?.reject(new Error(message.error)) : question?.resolve(message.value);
  }
  const { id, module, path, args, abilities } = message;
  try {
    const value = await invoke(module, path, [...args, hostFor(id, abilities)]);
    send({ id, value: path.length === 0 ? outline(value) : value });
  } catch (error) {
    send({ id, ...describe(error) });
  }
}

let unread = '';
process.stdin.setEncoding('utf8').on('data', (text: string) => {
  const lines = (unread + text).split('\n');
  unread = lines.pop() ?? '';
  for (const line of lines) void receive(JSON.parse(line));
});
process.stdin.on('end', () => process.exit(0));
process.on('uncaughtException', (error) => send({ id: 'stray', ...describe(error) }));
process.on('unhandledRejection', (error) => send({ id: 'stray', ...describe(error) }));
send({ id: 0 });
