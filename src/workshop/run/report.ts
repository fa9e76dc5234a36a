import type { Entry } from '../../harness/log/entry';
import { allOf, isStep, lastOf } from '../../harness/log/tree';
import { bodyOf } from '../../harness/log/wire-delta';
import { totalOf } from '../../harness/tokens';
import { readConversation, type Conversation } from '../../model/conversation';
import { loadProtocol } from '../../model/load-protocol';
import { asObject, parseJson } from '../../model/json';
import type { Call, Report, Request } from '../guest/lesson';
import type * as Guest from '../guest/types';
import type { Recording } from './recording';

/** The cast only drops kinds of entry, so the types that learners see cannot part from the harness's own. */
function asGuestHistory(entries: readonly Entry[]): Guest.History {
  type Known = Extract<Entry, { type: Guest.Entry['type'] }>;
  return entries as readonly Known[];
}

export function requestOf({ messages, last, tools }: Conversation): Request {
  const texts = messages.flatMap((message) => [
    message.text,
    ...(message.role === 'assistant' ? message.calls.map((call) => call.arguments) : []),
  ]);
  const system = messages.flatMap(({ role, text }) => (role === 'system' ? [text] : [])).join('\n');
  const rest = messages.filter(({ role }) => role !== 'system');
  return { system, messages: rest, last, tools, text: texts.join('\n') };
}

/** The part of a report that is read from the logs. */
export async function reportOf(
  recording: Recording,
): Promise<Omit<Report, 'files' | 'printed' | 'measured'>> {
  const fresh = recording.sessions.flatMap(({ entries, inherited }) => entries.slice(inherited));
  const own = recording.sessions.filter(({ subagent }) => !subagent);
  const conversation = own.flatMap(({ entries, inherited }) => entries.slice(inherited));
  const replies = allOf(fresh, 'assistant');

  const requests: Report['requests'] = [];
  for (const request of allOf(fresh, 'request')) {
    const body = await bodyOf(request, fresh, async (hash) => recording.blobs.get(hash));
    requests.push({
      ...requestOf(readConversation(body, await loadProtocol(request.model.api))),
      purpose: request.purpose,
      subagent: !conversation.includes(request),
      tokens: replies.find((reply) => reply.request === request.id)?.usage.input ?? totalOf(request.tokens),
    });
  }

  const answers: string[] = [];
  for (const entry of conversation) {
    if (entry.type === 'user') answers.push('');
    if (isStep(entry)) answers[answers.length - 1] = entry.text;
  }
  const { reason = 'interrupted', message } = lastOf(conversation, 'stop') ?? {};
  return {
    answers,
    answer: answers.at(-1) ?? '',
    ending: { reason, message },
    history: asGuestHistory(own.at(-1)?.entries ?? []),
    requests,
    calls: callsIn(conversation),
    tokens: replies.reduce((sum, { usage }) => sum + usage.input + usage.output, 0),
    peak: Math.max(0, ...requests.flatMap(({ subagent, tokens }) => (subagent ? [] : [tokens]))),
    saved: recording.saved as Guest.Row[],
  };
}

function callsIn(entries: Entry[]): Call[] {
  return entries
    .filter(isStep)
    .flatMap(({ calls }) => calls)
    .map(({ id, name, arguments: input }) => {
      const { status, text = '' } = allOf(entries, 'result').find(({ callId }) => callId === id) ?? {};
      const asked = allOf(entries, 'approval').some(({ callId, by }) => callId === id && by === 'user');
      return { name, input: asObject(parseJson(input)), status: status ?? 'unanswered', text, asked };
    });
}
