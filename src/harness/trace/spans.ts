import type { ToolCall } from '../../model/model';
import type { Entry, EntryOf, History, StopReason } from '../log/entry';
import { allOf, lastOf } from '../log/tree';

/** A session's branch, with the sessions that its calls started. */
export interface TracedSession {
  id: string;
  history: History;
  subagents: (TracedSession & { callId: string })[];
}

export type Span = {
  /** Unique within a trace, and the same each time it is derived. */
  id: string;
  start: number;
  end: number;
  /** 'open': its end is not in the log, or not yet. */
  status: 'ok' | 'error' | 'denied' | 'interrupted' | 'open';
  children: Span[];
} & (
  | { kind: 'run' | 'subagent'; session: string; task: string; stop?: EntryOf<'stop'> }
  | { kind: 'chat'; request: EntryOf<'request'>; reply?: EntryOf<'assistant'> }
  | { kind: 'tool'; call: ToolCall; request: string; result?: EntryOf<'result'> }
  | { kind: 'approval'; approval: EntryOf<'approval'> }
);

/** One tree for each run. Nothing is recorded for tracing: it is all read from the log. Open spans last until `now`. */
export function spansOf(session: TracedSession, now?: number): Span[] {
  return runsOf(session.history).map((entries) => runSpan(entries, session, now));
}

export function flatten(spans: Span[]): Span[] {
  return spans.flatMap((span) => [span, ...flatten(span.children)]);
}

/** A run goes from a message, or from a request after Continue, to its stop. */
function runsOf(history: History): Entry[][] {
  const runs: Entry[][] = [];
  let open: Entry[] | undefined;
  for (const entry of history) {
    // A rewind can leave a run without its stop.
    const startsAfresh = entry.type === 'user' && !entry.steering;
    if (startsAfresh || (!open && entry.type === 'request')) runs.push((open = []));
    if (entry.type === 'rewind') open = undefined;
    open?.push(entry);
    if (entry.type === 'stop' || (entry.type === 'compaction' && entry.trigger === 'manual'))
      open = undefined;
  }
  return runs;
}

const STATUS_OF: Partial<Record<StopReason, Span['status']>> = { done: 'ok', error: 'error' };

function runSpan(entries: Entry[], session: TracedSession, now: number | undefined): Span {
  const [first, last] = [entries[0], entries.at(-1)];
  const stop = lastOf(entries, 'stop');
  const isOpen = last === session.history.at(-1) && !stop && last?.type !== 'compaction';
  // A run cut short by a reload gets its stop only when the session is next opened, maybe days later.
  const lastSign = stop?.reason === 'interrupted' ? entries.findLast(showsLife) : last;
  const limit: Limit = { time: (isOpen ? now : undefined) ?? lastSign?.time ?? 0, isOpen };

  // In the log's order, since a fast step takes less than the clock's one millisecond.
  const tools = toolSpans(entries, session, limit, now);
  const children = chatSpans(entries, limit).flatMap((chat) => [chat, ...(tools.get(chat.id) ?? [])]);
  const ending = stop?.reason ?? 'done';
  return {
    kind: 'run',
    id: first?.id ?? '',
    session: session.id,
    task: first?.type === 'user' ? first.text : '',
    stop,
    start: first?.time ?? 0,
    end: Math.max(first?.time ?? 0, limit.time),
    status: isOpen ? 'open' : (STATUS_OF[ending] ?? 'interrupted'),
    children,
  };
}

const showsLife = (entry: Entry): boolean =>
  entry.type !== 'stop' &&
  entry.type !== 'checkpoint' &&
  !(entry.type === 'user' && entry.queued) &&
  !(entry.type === 'result' && entry.status === 'interrupted');

/** Where a run's unfinished spans end. */
interface Limit {
  time: number;
  isOpen: boolean;
}

function chatSpans(entries: Entry[], limit: Limit): Span[] {
  const replies = new Map(allOf(entries, 'assistant').map((reply) => [reply.request, reply]));
  const failed = !/^(stopped|interrupted|time)$/.test(lastOf(entries, 'stop')?.reason ?? '');
  return allOf(entries, 'request').map((request, index, requests): Span => {
    const reply = replies.get(request.id);
    const next = requests[index + 1];
    const unanswered = !next && limit.isOpen ? 'open' : next || failed ? 'error' : 'interrupted';
    const end = Math.max(request.time, reply?.time ?? next?.time ?? limit.time);
    return {
      kind: 'chat',
      id: request.id,
      request,
      reply,
      start: request.time,
      end,
      status: reply ? 'ok' : unanswered,
      children: [],
    };
  });
}

/** By the id of the request whose reply made the calls. */
function toolSpans(
  entries: Entry[],
  session: TracedSession,
  limit: Limit,
  now: number | undefined,
): Map<string, Span[]> {
  const results = new Map(allOf(entries, 'result').map((result) => [result.callId, result]));
  const approvals = allOf(entries, 'approval');
  const spansOfCalls = (reply: EntryOf<'assistant'>): Span[] => {
    let earlierEnd = reply.time;
    return reply.calls.map((call): Span => {
      const result = results.get(call.id);
      const children = [
        ...approvals.filter(({ callId }) => callId === call.id).map(approvalSpan),
        ...session.subagents
          .filter(({ callId }) => callId === call.id)
          .flatMap((each) => subagentSpans(each, now)),
      ];
      const end = Math.max(reply.time, Math.min(result?.time ?? Infinity, limit.time));
      const began = result ? Math.max(reply.time, end - result.durationMs) : earlierEnd;
      if (result) earlierEnd = end;
      return {
        kind: 'tool',
        id: `${reply.id}.${call.id}`,
        call,
        request: reply.request,
        result,
        start: Math.min(began, ...children.map((child) => child.start)),
        end,
        status: result?.status ?? (limit.isOpen ? 'open' : 'interrupted'),
        children,
      };
    });
  };
  return new Map(allOf(entries, 'assistant').map((reply) => [reply.request, spansOfCalls(reply)]));
}

function approvalSpan(approval: EntryOf<'approval'>): Span {
  const { id, time, waitedMs, answer } = approval;
  const status = answer === 'deny' ? 'denied' : 'ok';
  return { kind: 'approval', id, approval, start: time - waitedMs, end: time, status, children: [] };
}

function subagentSpans(session: TracedSession, now: number | undefined): Span[] {
  return spansOf(session, now).map((span) => (span.kind === 'run' ? { ...span, kind: 'subagent' } : span));
}
