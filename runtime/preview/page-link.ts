import * as z from 'zod';
import { connect, type Calls, type Link, type Methods } from '../../common/rpc';
import type { FrameApi, FrameOwner, PageApi, PageOwner } from './protocol';

export const Path = z.string().startsWith('/').max(8_192);
export const Move = z.enum(['push', 'replace']);
const Level = z.enum(['log', 'warn', 'error']).optional();

const MAX_MESSAGE_CHARS = 1_000;
const MAX_STACK_CHARS = 4_000;
const PULSE_MS = 500;
/** Fewer than the embedded runtime allows itself: it may share the page's process, and cannot restart in it. */
const MISSED_PULSES = 8;
export const HANGS =
  `The page did not respond for ${(MISSED_PULSES * PULSE_MS) / 1000} seconds, so it was ended. ` +
  'Look for endless recursion, a loop or a slow regular expression.';

export interface FrameEvents extends Pick<FrameOwner, 'navigate' | 'moved' | 'go' | 'report'> {
  /** There is no page any more, for this reason. */
  failed(reason: string): void;
}

/** One page on show. */
export interface Frame extends Pick<FrameApi, 'traversed'> {
  /** Undefined until a page with an origin of its own has reported in. It is another object for each document. */
  readonly page: Calls<PageApi> | undefined;
  /** Whether it has a WebSocket or an event stream open. */
  live(): boolean;
  close(): void;
}

/** The app's end of a page's port. The page runs the project's code, so nothing that it sends is taken on trust. */
export class PageLink<Api extends PageApi & Methods<Api>> {
  readonly peer: Calls<Api>;
  readonly tell: Link<Api>['tell'];
  readonly #link: Link<Api>;
  readonly #events: FrameEvents;
  #prompting = false;
  #pulse: ReturnType<typeof setInterval> | undefined;

  constructor(port: MessagePort, events: FrameEvents, more: object = {}) {
    const owner: PageOwner = {
      report: (text, level, stack = '') =>
        events.report(
          z.string().parse(text).slice(0, MAX_MESSAGE_CHARS),
          Level.parse(level),
          z.string().parse(stack).slice(0, MAX_STACK_CHARS),
        ),
      moved: (path, how) => events.moved(Path.parse(path), Move.parse(how)),
      prompting: (open) => void (this.#prompting = open === true),
    };
    this.#events = events;
    this.#link = connect<Api>(port, { ...owner, ...more });
    ({ peer: this.peer, tell: this.tell } = this.#link);
  }

  /** Counts pulses and not time, so that a sleeping laptop does not look like a hang. */
  watchForHang(): void {
    const page = this.peer as Calls<PageApi>;
    let missed = 0;
    const answered = (): void => void (missed = 0);
    this.#pulse = setInterval(() => {
      if (this.#prompting) answered();
      else if (++missed > MISSED_PULSES) this.#events.failed(HANGS);
      else page.ping().then(answered, answered);
    }, PULSE_MS);
  }

  close(): void {
    clearInterval(this.#pulse);
    this.#link.close(new Error('The page was closed.'));
  }
}
