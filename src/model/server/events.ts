// The openai package splits the stream into events. Its `Stream`, one layer above, would not do: it hides
// `[DONE]`, which is Snowflake's only sign that a reply is whole, and GPUStack's `error:` lines.
import { _iterSSEMessages, type ServerSentEvent } from 'openai/core/streaming';
import { ServerFailure } from '../failure';
import { isObject, parseJson } from '../json';
import type { Exchange } from '../transport';

/** In characters. A plain JSON reply is one event. */
const MAX_EVENT = 8_000_000;

/** Put after the server's last byte. It ends an unterminated event, and brings out the lines that were in none. */
const END = 'end-of-body';

/** Reads server-sent events, or one plain JSON reply. */
export async function readEvents(response: Response, exchange: Exchange): Promise<'done' | 'cut'> {
  if (!response.body) return 'cut';
  const reader = response.body.getReader();
  // It takes any iterable for a body, which is cheaper than piping through a second stream.
  const body: unknown = wholeEvents(reader, exchange.onActivity);
  const events = _iterSSEMessages({ body } as Response, new AbortController());
  const next = (): Promise<ServerSentEvent | undefined> =>
    events.next().then(({ value }) => value ?? undefined, endOfConnection);
  let hasEvents = false;
  let isBroken = false;

  /** True at the end of the reply. */
  function readData(data: string): boolean {
    // Broken JSON in the last event is a cut. With more after it, part of the reply is missing.
    if (isBroken) throw new ServerFailure({ body: 'Part of the stream was not valid JSON.' });
    const chunk = parseJson(data);
    if (isObject(chunk)) return exchange.onChunk(chunk);
    // Some servers leave out the blank line between events.
    if (data.includes('\n')) return data.split('\n').some(readData);
    // Other text is a keep-alive, such as `data: ping`.
    isBroken = data.trimStart().startsWith('{');
    return data.trim() === '[DONE]';
  }

  let isDone = false;
  try {
    for (let event; !isDone && !exchange.signal.aborted && (event = await next()); hasEvents = true) {
      throwIfError(event);
      if (event.event === END) isDone = !hasEvents && readPlainReply(event.raw, exchange);
      else isDone = readData(event.data);
    }
    return isDone ? 'done' : 'cut';
  } finally {
    // Cancelling closes the connection, so a finished stream gets a moment to end and leave it for reuse.
    const timer = setTimeout(() => reader.cancel().catch(ignore), isDone ? 1000 : 0);
    void next().then((last) => last?.event === END && clearTimeout(timer), ignore);
  }
}

/** The package searches all that it holds again at each piece, and takes an event of any length. */
async function* wholeEvents(
  reader: ReadableStreamDefaultReader,
  onActivity: () => void,
): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let [held, tail] = ['', ''];
  for (let read; !(read = await reader.read()).done;) {
    onActivity();
    const text = decoder.decode(read.value, { stream: true });
    if ((held += text).length > MAX_EVENT)
      throw new ServerFailure({
        body: `It sent over ${MAX_EVENT.toLocaleString('en')} characters in one piece.`,
      });
    const recent = tail + text;
    tail = recent.slice(-2);
    if (!/\n\r?\n|\r\r/.test(recent)) continue;
    yield held;
    held = '';
  }
  yield `${held}\n\nevent: ${END}\n\n`;
}

const ignore = (): void => {};

/** A connection that breaks gives a TypeError. */
function endOfConnection(error: unknown): undefined {
  if (error instanceof ServerFailure) throw error;
}

function throwIfError({ event, data, raw }: ServerSentEvent): void {
  const line = raw.find((one) => one.startsWith('error:'));
  if (line || event === 'error')
    throw new ServerFailure({ body: line?.slice('error:'.length).trim() ?? data });
}

function readPlainReply(lines: string[], exchange: Exchange): boolean {
  const text = lines
    .slice(0, -1)
    .filter((line) => !line.startsWith(':'))
    .join('\n');
  const reply = parseJson(text);
  // Nothing, or broken JSON, is a cut reply.
  if (reply === undefined && /^\s*(\{|$)/.test(text)) return false;
  if (!isObject(reply) || !(reply.choices || reply.output || reply.content)) {
    throw new ServerFailure({ status: 200, body: text });
  }
  exchange.onChunk(reply);
  return true;
}
