import { textOf } from '../body';
import { ServerFailure } from '../failure';
import { asCount, asObject, asObjects, asText } from '../json';
import type { JsonObject, Usage } from '../model';
import type { StreamReader } from '../protocol';
import type { Assembler } from '../reply/assembler';
import { layoutOf, TEXT_SEPARATOR } from '../request/reply-parts';

/** One item of the reply's output. */
interface Item {
  type: string;
  /** Its own id and its call's. Servers differ in which of them a delta names. */
  ids: string[];
  index: number | undefined;
  /** Its text, reasoning or arguments so far. */
  streamed: string;
  /** As the server last stated it. */
  whole: JsonObject;
  isDone: boolean;
}

/** The type of item that each kind of delta adds to. */
const DELTAS = new Map([
  ['response.output_text.delta', 'message'],
  ['response.refusal.delta', 'message'],
  ['response.reasoning_summary_text.delta', 'reasoning'],
  ['response.reasoning_text.delta', 'reasoning'],
  ['response.reasoning.delta', 'reasoning'],
  ['response.function_call_arguments.delta', 'function_call'],
]);
const ENDINGS = ['response.completed', 'response.incomplete', 'response.failed', 'response.done'];

export class ResponsesReader implements StreamReader {
  isOver = false;
  private readonly items: Item[] = [];

  constructor(private readonly reply: Assembler) {}

  add(event: JsonObject): void {
    const type = asText(event.type);
    const deltaOf = DELTAS.get(type);
    const index = asCount(event.output_index);
    if (type === 'error' || event.error) throw new ServerFailure({ body: JSON.stringify(event) });
    if (deltaOf) {
      const item = this.find(deltaOf, [asText(event.item_id)], index) ?? this.open({ type: deltaOf }, index);
      this.append(item, asText(event.delta));
    } else if (type === 'response.output_item.added') this.open(asObject(event.item), index);
    else if (type === 'response.output_item.done') this.close(asObject(event.item), index);
    else if (type === 'response.reasoning_summary_part.added' && event.summary_index) {
      this.reply.addReasoning(TEXT_SEPARATOR);
    } else if (ENDINGS.includes(type)) this.end(asObject(event.response));
    else if (Array.isArray(event.output)) this.end(event);
  }

  extras(): JsonObject {
    const output = layoutOf(this.items.flatMap(entryFor));
    return output.some((entry) => entry.type === 'reasoning' || entry.phase) ? { output } : {};
  }

  private find(type: string, ids: string[], index: number | undefined): Item | undefined {
    const open = this.items.filter((item) => item.type === type && !item.isDone);
    return (
      open.find((item) => ids.some((id) => item.ids.includes(id))) ??
      open.findLast((item) => index === undefined || item.index === index)
    );
  }

  private open(whole: JsonObject, index: number | undefined): Item {
    const item = { type: asText(whole.type), ids: idsOf(whole), index, streamed: '', whole, isDone: false };
    this.reply.countPart();
    this.items.push(item);
    if (item.type === 'function_call') this.append(item, '');
    return item;
  }

  private append(item: Item, piece: string): void {
    const isFirst = piece !== '' && item.streamed === '';
    const follows = isFirst && this.items.some((other) => other.type === item.type && other.streamed);
    const text = follows ? TEXT_SEPARATOR + piece : piece;
    item.streamed += piece;
    if (item.type === 'message') this.reply.addText(text);
    else if (item.type === 'reasoning') this.reply.addReasoning(text);
    else if (item.type === 'function_call') {
      const { call_id, name } = item.whole;
      const index = this.items.indexOf(item);
      this.reply.addCall({ id: asText(call_id), name: asText(name), index, arguments: piece });
    }
  }

  /** Some servers send an item only whole, so whatever has not streamed is added here. */
  private close(whole: JsonObject, index: number | undefined): void {
    const item = this.find(asText(whole.type), idsOf(whole), index) ?? this.open(whole, index);
    Object.assign(item, { whole, isDone: true });
    const all = wordsOf(whole);
    if (all.startsWith(item.streamed)) this.append(item, all.slice(item.streamed.length));
  }

  private end(response: JsonObject): void {
    if (response.error) throw new ServerFailure({ body: JSON.stringify({ error: response.error }) });
    // The closing event repeats every item, but with other ciphertext than the one that must go back.
    const seen = new Set(this.items.filter((item) => item.isDone).map((item) => item.type));
    for (const [index, whole] of asObjects(response.output).entries()) {
      if (!seen.has(asText(whole.type)) && !this.reply.isRunaway) this.close(whole, index);
    }
    this.isOver = true;
    this.reply.isEmpty = false;
    this.reply.usage = usageOf(asObject(response.usage));
    this.reply.end(asText(asObject(response.incomplete_details).reason ?? response.status) || 'completed');
  }
}

const idsOf = ({ id, call_id }: JsonObject): string[] => [asText(id), asText(call_id)].filter(Boolean);

function wordsOf({ type, arguments: args, summary, content }: JsonObject): string {
  if (type === 'function_call') return asText(args);
  const words = asObjects(content).map((part) => asText(part.text ?? part.refusal));
  return textOf(summary) || words.join('');
}

function entryFor({ type, whole, streamed, isDone }: Item): JsonObject[] {
  if (type === 'function_call') return [{ type: 'call' }];
  if (type === 'message') {
    return streamed ? [{ type: 'text', text: streamed, ...(whole.phase && { phase: whole.phase }) }] : [];
  }
  if (type !== 'reasoning' || !isDone) return [];
  const { id, status, content, encrypted_content, ...rest } = whole;
  const item = { summary: [], ...rest, ...(textOf(content) && { content }) } as JsonObject;
  // An id makes OpenAI look for the item in its store. Servers that send the reasoning in the clear need it.
  if (encrypted_content) return [{ ...item, encrypted_content }];
  return item.content ? [{ ...item, ...(id && { id }) }] : [];
}

function usageOf(usage: JsonObject): Usage | undefined {
  const details = asObject(usage.input_tokens_details);
  const [input, cached] = [asCount(usage.input_tokens), asCount(details.cached_tokens)];
  const cacheWrite = asCount(details.cache_write_tokens);
  if (!input) return undefined;
  const output = asCount(usage.output_tokens) ?? 0;
  return { input, output, ...(cached !== undefined && { cached }), ...(cacheWrite && { cacheWrite }) };
}
