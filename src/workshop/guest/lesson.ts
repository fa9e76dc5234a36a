// What `import { … } from 'tabwright/lesson'` gives to a lesson's scene and checks. It runs in the sandbox.
import type { History, Pieces, Row, SentMessage } from './types.ts';

export interface UserTurn {
  say: string;
  /** Starts a new session in the same project first. */
  newSession?: boolean;
  /** Loses all that is in memory first, and goes on from the store. */
  reload?: boolean;
  /** The tab dies once this tool has run, before its result is logged. The next turn reloads. */
  crashAfter?: string;
  /** The front end that sends it. Only 'chat' calls `afterChat`. */
  from?: 'chat' | 'script';
  /** Uses the product's plan mode. */
  plan?: boolean;
}

/** What happens around the harness: a project, and a user. */
export interface Scene {
  turns: (string | UserTurn)[];
  files?: Record<string, string>;
  /** The model's context window, in tokens. */
  window?: number;
  /** What the user answers when asked to approve a call. */
  approve?: boolean;
  /** In place of the lesson's built-in tools. */
  tools?: string[];
  /** Pieces to leave out of this run, whoever wrote them. */
  without?: (keyof Pieces)[];
  /** The product's settings, for its own pieces. */
  settings?: Record<string, unknown>;
}

/** A request, read back from the body that was sent. */
export interface Request {
  system: string;
  /** All but the system prompt. */
  messages: SentMessage[];
  last: SentMessage;
  tools: string[];
  /** All the text in it, the arguments of calls included. */
  text: string;
}

/** A string is a reply without calls. `refuse` plays a server that rejects the request. */
export type Reply =
  string | { text?: string; calls: { name: string; arguments: object }[] } | { refuse: string };

export interface Call {
  name: string;
  input: Record<string, unknown>;
  status: 'ok' | 'error' | 'denied' | 'interrupted' | 'unanswered';
  /** What the model was sent as its result. */
  text: string;
  /** Whether the user was asked about it. */
  asked: boolean;
}

/** What happened in a scene, read from its logs. */
export interface Report {
  /** The model's last words in each turn, and in the last of them. */
  answers: string[];
  answer: string;
  /** Why the last turn ended. */
  ending: { reason: string; message?: string };
  /** The last session, as it ended. */
  history: History;
  requests: (Request & { purpose: string; subagent: boolean; tokens: number })[];
  calls: Call[];
  /** Input and output, over every model call. */
  tokens: number;
  /** The size of the largest request, a subagent's aside. */
  peak: number;
  /** The workspace at the end. */
  files: Record<string, string>;
  /** The store at the end. */
  saved: Row[];
  /** What the learner's code printed. */
  printed: string;
  /** What `measure` returned. */
  measured: Record<string, number>;
}

export interface Trial {
  /** Plays the lesson's scene, with these changes, on the learner's harness. */
  run(changes?: Partial<Scene>): Promise<Report>;
  /** Calls one of the learner's pieces by itself. */
  piece(name: keyof Pieces, ...args: unknown[]): Promise<unknown>;
}

/** By name. A check passes unless it throws. */
export type Checks = Record<string, (trial: Trial) => Promise<void>>;

export class Unmet extends Error {
  expected: string;
  happened: string;

  constructor(expected: string, happened: string) {
    super(`Expected ${expected}`);
    this.expected = expected;
    this.happened = happened;
  }
}

/** Fails the check, saying what was expected and what happened, unless `holds`. */
export function expect(holds: unknown, expected: string, happened: string): asserts holds {
  if (!holds) throw new Unmet(expected, happened);
}

/** Fails the check unless the run ended with an answer that holds these words. */
export function expectAnswer({ answer, ending }: Report, words: string): void {
  const happened =
    ending.reason === 'done'
      ? `The model said: “${answer}”`
      : `The run ended early. ${ending.message ?? ending.reason}`;
  expect(ending.reason === 'done' && answer.includes(words), `An answer with “${words}” in it.`, happened);
}

/** A reply that calls one tool. */
export function call(name: string, input: object = {}, text?: string): Reply {
  return { text, calls: [{ name, arguments: input }] };
}

/** The texts of a request's messages from one role, oldest first. */
export function said({ messages }: Request, role: SentMessage['role']): string[] {
  return messages.filter((message) => message.role === role).map(({ text }) => text);
}

/** What a strict server would refuse: a call without its result, or a result without its call. */
export function malformed({ messages }: Request): Reply | undefined {
  let open: string[] = [];
  for (const message of messages) {
    if (message.role === 'tool' && !open.includes(message.callId))
      return { refuse: 'A tool message answers no open call.' };
    if (message.role !== 'tool' && open.length > 0) break;
    if (message.role === 'tool') open = open.filter((id) => id !== message.callId);
    if (message.role === 'assistant') open = message.calls.map(({ id }) => id);
  }
  return open.length > 0 ? { refuse: 'A tool call is not followed by its result.' } : undefined;
}
