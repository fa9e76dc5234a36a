import * as z from 'zod';
import { bytesOf } from '../../../common/encodings';
import { messageOf } from '../../../common/errors';
import { parseJson } from '../../model/json';
import { asFiles } from '../../sandbox/nodes';
import type { Process, Sandbox } from '../../sandbox/sandbox';
import lessonSource from '../guest/lesson.ts?raw';
import mainSource from '../guest/main.ts?raw';
import typesSource from 'virtual:lesson-types';
import { Fault, lineOfName, type Problem } from './problem';

/** How long code may take over one call. Its waits for the harness do not count. */
const TIME_LIMIT_S = 5;
const START_LIMIT_S = 60;
/** A loop that keeps asking the harness for something would never reach the time limit. */
const MAX_QUESTIONS = 200;
const MAX_PRINTED = 50_000;
const MARK = '\x1e';

const PACKAGE = {
  'package.json': '{ "type": "module" }',
  'node_modules/tabwright/package.json': JSON.stringify({
    type: 'module',
    exports: { '.': './types.ts', './lesson': './lesson.ts' },
  }),
  'node_modules/tabwright/types.ts': typesSource,
  'node_modules/tabwright/lesson.ts': lessonSource,
  'node_modules/tabwright/main.ts': mainSource,
};

const Unmet = z.object({ expected: z.string(), happened: z.string() });
const Thrown = z.object({ name: z.string().optional(), message: z.string(), stack: z.string().default('') });
const Outgoing = z.union([
  z.object({ question: z.int(), within: z.int(), ability: z.string(), args: z.array(z.unknown()) }),
  z.object({
    id: z.union([z.int(), z.literal('stray')]),
    value: z.unknown().optional(),
    error: Thrown.optional(),
    unmet: Unmet.optional(),
  }),
]);

/** A check's own verdict, as opposed to a fault in it. */
export class UnmetError extends Error {
  constructor(readonly unmet: z.infer<typeof Unmet>) {
    super(`Expected: ${unmet.expected}`);
  }
}

/** What the code may ask for during one call. Its arguments are unchecked. */
export type Abilities = Record<string, (...args: unknown[]) => unknown>;

interface OpenCall {
  abilities: Abilities;
  asked: number;
  underWay: number;
  timer?: ReturnType<typeof setTimeout>;
  /** What to call it in a message, and where it is declared. */
  subject: Problem & { message: string };
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Untrusted TypeScript, running as a process in a sandbox of its own, and called over its stdin and stdout. */
export class Guest {
  /** All that it printed since this was last emptied. */
  printed = '';
  readonly #sources: Record<string, string>;
  readonly #open = new Map<number, OpenCall>();
  #process: Process | undefined;
  #calls = 0;
  #version = 0;
  #unread = '';
  #death: Error | undefined;

  private constructor(sources: Record<string, string>) {
    this.#sources = sources;
  }

  static async start(sandbox: Sandbox, sources: Record<string, string>): Promise<Guest> {
    const guest = new Guest(sources);
    await sandbox.files.reset(asFiles({ ...sources, ...PACKAGE }));
    const ready = guest.#expect(0, { message: 'The sandbox' }, {}, START_LIMIT_S);
    const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
    guest.#process = await sandbox.spawn('node node_modules/tabwright/main.ts', {
      stdin: 'open',
      onOutput(stream, bytes) {
        const text = decoders[stream].decode(bytes, { stream: true });
        if (stream === 'stdout') guest.#read(text);
        else guest.#print(text);
      },
    });
    void guest.#process.wait().then((code) => {
      const message = `The code ended its own process, or printed or used too much (exit code ${code}).`;
      guest.#die(new Fault({ ...[...guest.#open.values()].at(-1)?.subject, message }));
    });
    await ready;
    return guest;
  }

  /** Set once it has hung or died. No call works after that. */
  get death(): Error | undefined {
    return this.#death;
  }

  /** Later calls get modules that have been evaluated anew, with no state left from earlier ones. */
  forget(): void {
    this.#version++;
  }

  /** A file's exports, with the word 'function' in place of each function. */
  exportsOf(file: string): Promise<unknown> {
    return this.call(file, [], []);
  }

  /** Calls the function at `path` among a file's exports, with `abilities` as its last argument. */
  call(file: string, path: string[], args: unknown[], abilities: Abilities = {}): Promise<unknown> {
    if (this.#death) return Promise.reject(this.#death);
    const id = ++this.#calls;
    const name = path.findLast((key) => !/^(\d+|run)$/.test(key));
    const subject = name
      ? { ...this.placeOf(file, name), message: `\`${name}\`` }
      : { file, message: 'The file' };
    const answer = this.#expect(id, subject, abilities, TIME_LIMIT_S);
    this.#send({ id, module: `${file}?${this.#version}`, path, args, abilities: Object.keys(abilities) });
    return answer;
  }

  placeOf(file: string, name: string): Omit<Problem, 'message'> {
    return { file, line: lineOfName(this.#sources[file] ?? '', name) };
  }

  /** A process that ends by itself leaves its worker warm for the next. One that does not is killed by then. */
  async close(): Promise<void> {
    if (this.#death || this.#open.size > 0) return this.#die(new Error('The run was stopped.'));
    const limit = setTimeout(() => void this.#process?.kill(), 1000);
    await this.#process?.endInput();
    await this.#process?.wait();
    clearTimeout(limit);
  }

  #expect(id: number, subject: OpenCall['subject'], abilities: Abilities, seconds: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const call: OpenCall = { subject, abilities, asked: 0, underWay: 0, resolve, reject };
      this.#open.set(id, call);
      this.#startClock(call, seconds);
    });
  }

  #startClock(call: OpenCall, seconds: number): void {
    const what = `did not finish in ${seconds} seconds`;
    call.timer = setTimeout(() => this.#hung(call, what), seconds * 1000);
  }

  #hung({ subject }: OpenCall, what: string): void {
    const message = `${subject.message} ${what}, so it was stopped. Look for a loop that never ends.`;
    this.#die(new Fault({ ...subject, message }));
  }

  #die(reason: Error): void {
    this.#death ??= reason;
    for (const call of this.#open.values()) {
      clearTimeout(call.timer);
      call.reject(this.#death);
    }
    this.#open.clear();
    this.#process?.kill().catch(() => {});
  }

  #send(message: object): void {
    this.#process?.write(bytesOf(`${JSON.stringify(message)}\n`)).catch(() => {});
  }

  #print(text: string): void {
    if (this.printed.length < MAX_PRINTED) this.printed += text.slice(0, MAX_PRINTED);
  }

  #read(text: string): void {
    this.#unread += text;
    for (;;) {
      const start = this.#unread.indexOf(MARK);
      this.#print(start < 0 ? this.#unread : this.#unread.slice(0, start));
      this.#unread = start < 0 ? '' : this.#unread.slice(start);
      const end = this.#unread.indexOf('\n');
      if (end < 0) return;
      // The code may have printed the mark too, but JSON never holds one.
      const line = this.#unread.slice(this.#unread.lastIndexOf(MARK, end) + 1, end);
      this.#unread = this.#unread.slice(end + 1);
      const { data } = Outgoing.safeParse(parseJson(line));
      if (data && 'question' in data) void this.#answer(data);
      else if (data) this.#settle(data);
    }
  }

  #settle({ id, value, error, unmet }: Extract<z.infer<typeof Outgoing>, { id: unknown }>): void {
    if (id === 'stray')
      return this.#die(new Fault(this.#faultOf(error ?? { message: '', stack: '' }).problem));
    const call = this.#open.get(id);
    if (!call) return;
    clearTimeout(call.timer);
    this.#open.delete(id);
    if (unmet) call.reject(new UnmetError(unmet));
    else if (error) call.reject(this.#faultOf(error, call.subject));
    else call.resolve(value ?? undefined);
  }

  async #answer(asked: Extract<z.infer<typeof Outgoing>, { question: number }>): Promise<void> {
    const { question: answers, within, ability, args } = asked;
    const call = this.#open.get(within);
    if (!call || !Object.hasOwn(call.abilities, ability)) {
      return this.#send({ answers, error: `${ability} was called after its piece had returned. Await it.` });
    }
    if (++call.asked > MAX_QUESTIONS) return this.#hung(call, `called the harness ${MAX_QUESTIONS} times`);
    clearTimeout(call.timer);
    call.underWay++;
    try {
      this.#send({ answers, value: await call.abilities[ability]?.(...args) });
    } catch (error) {
      this.#send({ answers, error: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) });
    }
    if (--call.underWay === 0 && this.#open.has(within)) this.#startClock(call, TIME_LIMIT_S);
  }

  /** The place is the first in the stack that is in one of our sources. */
  #faultOf({ name, message, stack }: z.infer<typeof Thrown>, otherwise?: Problem): Fault {
    const places = [...stack.matchAll(/\/workspace\/([^\s?:]+)(?:\?\d+)?:(\d+)/g)];
    const [, file = otherwise?.file, line = otherwise?.line] =
      places.find(([, path = '']) => Object.hasOwn(this.#sources, path)) ?? [];
    const plain = message.replace(/(file:\/\/)?\/workspace\/([^\s?]+)(\?\d+)?/g, '$2').slice(0, 2000);
    const problem = { message: name ? `${name}: ${plain}` : plain, file, line: Number(line) || undefined };
    return new Fault(problem, { message: plain });
  }
}
