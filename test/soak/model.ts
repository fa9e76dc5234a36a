import type { Conversation } from '../../src/model/conversation';
import type { EndpointReply } from '../support/endpoint';
import type { Random } from '../support/random';

// All that the soak says carries a numbered mark, such as `reply-7`, by which it is found again.

export const ENDPOINT_FAULTS = ['cut stream', '429', 'stall', 'malformed call'] as const;
type EndpointFault = (typeof ENDPOINT_FAULTS)[number];

const call = (name: string, args: object | string, id?: string) => ({ name, arguments: args, id });

/** It prints a number that differs each time it runs, and lasts long enough to be interrupted. */
const command = (n: number, seconds: number) =>
  call('bash', {
    command: `echo command-${n} ran $RANDOM$RANDOM; echo ${n} >> ran.txt; sleep ${seconds}`,
  });

const MALFORMED: EndpointReply[] = [
  { calls: [call('bash', '{"command": "echo unclosed')] },
  { calls: [call('bash', '{"command": "echo cut')], finish: 'length' },
  { calls: [call('bash', 'not JSON')] },
  { calls: [call('bash', '[1, 2]')] },
  { calls: [call('bash', { command: { nested: true } })] },
  { calls: [call('read_file', '')] },
  { calls: [call('read_file', { path: 'half \ud83d' })] },
  { calls: [call('no_such_tool', {})] },
  { calls: [call('functions.bash<|channel|>', {})] },
  { calls: [call('', { command: 'true' })] },
  { calls: [call('read_file', {}, 'twice'), call('write_file', {}, 'twice')] },
  { calls: [call('read_file', {}, '')] },
];

/** A scripted model that works for ever, behind a server that fails now and then. */
export class FaultyModel {
  /** The replies that the harness took, since a later request held them. */
  readonly taken = new Set<string>();
  /** Set to strike at the next request that it can. */
  fault?: EndpointFault;
  finishing = false;
  readonly #random: Random;
  readonly #onStruck: (fault: EndpointFault) => void;
  readonly #malformed: Generator<EndpointReply, never>;
  readonly #malformedSent = new Set<string>();
  #count = 0;
  /** A reply that did not get through. As a real model would, this one gives it again. */
  #failed?: { fault: EndpointFault; reply: EndpointReply; request: string };

  constructor(random: Random, onStruck: (fault: EndpointFault) => void) {
    this.#random = random;
    this.#onStruck = onStruck;
    this.#malformed = random.deal(MALFORMED);
  }

  /** After a fault in the browser, a repeated request no longer shows that the server's own fault struck. */
  forgetFailure(): void {
    this.#failed = undefined;
  }

  answer({ messages, tools, body }: Conversation): EndpointReply | Promise<never> {
    for (const { role, text } of messages) {
      if (role === 'assistant') this.taken.add(text);
      if (role === 'assistant' && this.#malformedSent.delete(text)) this.#onStruck('malformed call');
    }
    const request = JSON.stringify(body);
    const retried = this.#failed?.request === request ? this.#failed : undefined;
    if (retried) this.#onStruck(retried.fault);
    this.#failed = undefined;

    const isSummary = tools.length === 0;
    const reply = retried?.reply ?? (isSummary ? { text: `summary-${++this.#count}` } : this.#nextStep());
    const { fault } = this;
    if (!fault || (fault === 'malformed call' && isSummary)) return reply;
    this.fault = undefined;
    if (fault === 'malformed call') {
      this.#malformedSent.add(reply.text!);
      return { text: reply.text, ...this.#malformed.next().value };
    }
    this.#failed = { fault, reply, request };
    return this.#spoil(reply, fault);
  }

  #spoil(reply: EndpointReply, fault: EndpointFault): EndpointReply | Promise<never> {
    const random = this.#random;
    if (fault === '429') return { status: 429, headers: random.oneIn(4) ? {} : { 'Retry-After': '0' } };
    if (fault === 'stall') return random.oneIn(3) ? new Promise(() => {}) : { ...reply, fault: 'stall' };
    const midEvent = { raw: 'data: {"choices":[{"delta":{"content":"cut"}}]}\n\ndata: {"choi' };
    return random.pick([{ ...reply, fault: 'cut' }, { ...reply, fault: 'reset' }, midEvent]);
  }

  #nextStep(): EndpointReply {
    const random = this.#random;
    const n = ++this.#count;
    const text = `reply-${n}`;
    if (this.finishing || random.oneIn(60)) return { text };
    const run = (id: number) => command(id, random.oneIn(4) ? 0.1 : 0);
    const write = call('write_file', { path: `out/${n}.txt`, content: `${text} é😀\n`.repeat(20) });
    const read = call('read_file', { path: 'ran.txt', limit: 1 + random.below(100) });
    const calls = random.pick([[run(n)], [run(n)], [write], [read, run(n)], [run(n), run(++this.#count)]]);
    return { text, calls };
  }
}
