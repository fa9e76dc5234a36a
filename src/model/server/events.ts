// The openai package's own reader hides `[DONE]`, `error:` lines and an unterminated last event, so with it
// a cut stream looks like a finished one.
import { ServerFailure } from '../failure';
import { isObject, parseJson } from '../json';
import type { JsonObject } from '../model';

/** In characters. A plain JSON reply is one event. */
const MAX_EVENT = 8_000_000;
/** An event is parsed again at each of its lines. This bounds the characters of all those tries together. */
const MAX_PARSED = 16_000_000;

const NOT_JSON = 'Part of the stream was not valid JSON.';

/** Reads server-sent events, or one plain JSON reply, from text that may be split anywhere. */
export class EventReader {
  /** The server said that this is all. */
  isDone = false;
  private rest = '';
  private data = '';
  private parsed = 0;
  private isError = false;
  private hasEvents = false;
  /** The lines so far, while this may yet be a plain reply. */
  private plain = '';

  constructor(private readonly onChunk: (chunk: JsonObject) => void) {}

  add(text: string): void {
    const lines = text.split(/\r\n?|\n/);
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? '';
    for (const line of lines) this.readLine(line);
    if (this.rest.length + this.data.length + this.plain.length > MAX_EVENT) {
      const limit = MAX_EVENT.toLocaleString('en');
      throw new ServerFailure({ body: `It sent over ${limit} characters in one piece.` });
    }
  }

  end(): void {
    this.readLine(this.rest);
    if (this.hasEvents || !this.plain.trim()) return;
    const reply = parseJson(this.plain);
    // Broken JSON is a cut reply.
    if (reply === undefined && this.plain.trimStart().startsWith('{')) return;
    if (!isObject(reply) || !reply.choices) throw new ServerFailure({ status: 200, body: this.plain });
    this.onChunk(reply);
    this.isDone = true;
  }

  private readLine(line: string): void {
    if (this.isDone || line === '') return;
    const colon = line.indexOf(':');
    const field = line.slice(0, Math.max(colon, 0));
    const value = line.slice(colon + 1).trim();
    if (field === 'error') throw new ServerFailure({ body: value });
    if (field === 'data') this.readData(value);
    else if (field === 'event') this.isError = value === 'error';
    else if (colon !== 0 && !this.hasEvents) this.plain += `${line}\n`;
  }

  /** An event ends when its JSON is whole, because some servers leave out the blank line. */
  private readData(value: string): void {
    this.hasEvents = true;
    if (this.isError) throw new ServerFailure({ body: value });
    // Keep-alives such as `data: ping`.
    if (!this.data && !value.startsWith('{') && value !== '[DONE]') return;
    if (value === '[DONE]') {
      // Left-over data is a chunk that never became JSON, so part of the reply is missing.
      if (this.data) throw new ServerFailure({ body: NOT_JSON });
      this.isDone = true;
      return;
    }
    this.data += value;
    if ((this.parsed += this.data.length) > MAX_PARSED) throw new ServerFailure({ body: NOT_JSON });
    const chunk = parseJson(this.data);
    if (!isObject(chunk)) return;
    this.data = '';
    this.parsed = 0;
    this.onChunk(chunk);
  }
}
