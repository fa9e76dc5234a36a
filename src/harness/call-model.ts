import { estimateTokens } from '../../common/tokens';
import { ModelError, type Model, type ModelRequest, type Reply, type StreamEvent } from '../model/model';
import { blobOf } from './log/blob';
import type { EntryOf, Purpose } from './log/entry';
import type { Log } from './log/log';
import { encodeBody, type SentBody } from './log/wire-delta';
import type { Meter } from './meter';
import type { Section } from './pieces';
import { tokensByRole, totalOf } from './tokens';

export type StepRequest = ModelRequest & { sections?: Section[] };

/** The one way to a model. Whatever its purpose, a call is logged, exactly as sent, and paid for. */
export type CallModel = (purpose: Purpose, request: StepRequest) => Promise<EntryOf<'assistant'>>;

/** What each log already holds. It outlives a run, so the next run's first request is a small delta too. */
interface Recorded {
  bodies: Map<Purpose, SentBody>;
  sectionHashes: WeakMap<Section[], string>;
}
const recordedIn = new WeakMap<Log, Recorded>();

export function modelCaller(
  { log, model, meter, signal }: { log: Log; model: Model; meter: Meter; signal: AbortSignal },
  onStream?: (request: EntryOf<'request'>, event: StreamEvent | { type: 'start' }) => void,
): CallModel {
  const callOnce: CallModel = async (purpose, { sections, ...request }) => {
    signal.throwIfAborted();
    const { entry, body } = recordRequest(log, model, purpose, request, sections);

    const started = performance.now();
    const elapsed = (): number => Math.round(performance.now() - started);
    let firstTokenMs: number | undefined;
    onStream?.(entry, { type: 'start' });
    const reply = await model.send(body, {
      signal,
      onEvent(event) {
        if (event.type !== 'retry' && event.type !== 'progress') firstTokenMs ??= elapsed();
        onStream?.(entry, event);
      },
    });

    const usage = reply.usage ?? {
      input: totalOf(entry.tokens),
      output: outputTokens(reply),
      estimated: true,
    };
    meter.countUsage(entry.model, usage);
    const timing = { firstTokenMs, durationMs: elapsed() };
    return log.append({ type: 'assistant', request: entry.id, purpose, ...reply, usage, ...timing });
  };
  // A client that has learnt how this server wants it writes another body, and that one is logged too.
  const call: CallModel = (purpose, request) =>
    callOnce(purpose, request).catch((error: unknown) => {
      if (!(error instanceof ModelError && error.adapted)) throw error;
      const { notice } = error.details;
      if (notice) log.append({ type: 'warning', text: `${notice} ${error.message}` });
      return call(purpose, request);
    });
  return call;
}

/** A question outside the conversation. A reply that is cut off or empty comes back as undefined. */
export async function generateText(
  callModel: CallModel,
  purpose: Purpose,
  question: { instruction: string; text: string } & Pick<ModelRequest, 'maxOutputTokens' | 'replySchema'>,
): Promise<string | undefined> {
  const { instruction, text, ...options } = question;
  const messages: ModelRequest['messages'] = [
    { role: 'system', text: instruction },
    { role: 'user', text },
  ];
  const reply = await callModel(purpose, { messages, tools: [], standalone: true, ...options });
  return (reply.finish === 'stop' && reply.text.trim()) || undefined;
}

function recordRequest(
  log: Log,
  model: Model,
  purpose: Purpose,
  request: ModelRequest,
  sections: Section[] | undefined,
): { entry: EntryOf<'request'>; body: SentBody['body'] } {
  const recorded: Recorded = recordedIn.get(log) ?? { bodies: new Map(), sectionHashes: new WeakMap() };
  recordedIn.set(log, recorded);
  const { bodies, sectionHashes } = recorded;

  const body = model.prepare(request);
  const { delta, frame, blobs } = encodeBody(body, bodies.get(purpose));
  if (sections && !sectionHashes.has(sections)) {
    const blob = blobOf(JSON.stringify(sections));
    sectionHashes.set(sections, blob.hash);
    blobs.push(blob);
  }
  const { name, provider, url, api, local, contextWindow } = model.info;
  const entry = log.append(
    {
      type: 'request',
      purpose,
      model: { name, provider, url, api, local, contextWindow },
      body: delta,
      tokens: tokensByRole(request),
      sections: sections && sectionHashes.get(sections),
    },
    blobs,
  );
  bodies.set(purpose, { id: entry.id, body, frame });
  return { entry, body };
}

function outputTokens({ text, reasoning = '', calls }: Reply): number {
  return estimateTokens(text + reasoning + calls.map((call) => call.name + call.arguments).join(''));
}
