import { ServerFailure } from '../failure';
import { asCount, asObject, asObjects, asText } from '../json';
import type { JsonObject, Usage } from '../model';
import type { StreamReader } from '../protocol';
import type { Assembler } from '../reply/assembler';
import { layoutOf, TEXT_SEPARATOR } from '../request/reply-parts';

/** One block of the reply's content. */
interface Block {
  index: number | undefined;
  /** As it opened. */
  start: JsonObject;
  /** Its text, thinking or arguments so far. */
  streamed: string;
  signature: string;
  isDone: boolean;
}

export class MessagesReader implements StreamReader {
  isOver = false;
  private readonly blocks: Block[] = [];
  /** Later events repeat some of the counts, and leave others out. */
  private counts: JsonObject = {};

  constructor(private readonly reply: Assembler) {}

  add(event: JsonObject): void {
    if (event.type === 'error' || event.error) throw new ServerFailure({ body: JSON.stringify(event) });
    const index = asCount(event.index);
    const block = this.blocks.findLast((open) => open.index === index);
    switch (asText(event.type)) {
      case 'message_start':
        return this.count(asObject(event.message));
      case 'content_block_start':
        return void this.open(asObject(event.content_block), index);
      case 'content_block_delta':
        return block && this.addDelta(block, asObject(event.delta));
      case 'content_block_stop':
        return block && this.close(block);
      case 'message_delta':
        this.count(event);
        return this.end(asObject(event.delta));
      case 'message_stop':
        this.isOver = true;
        return;
      case 'message':
        for (const whole of asObjects(event.content)) {
          if (!this.reply.isRunaway) this.close(this.open(whole, undefined));
        }
        this.count(event);
        return this.end(event);
    }
  }

  extras(): JsonObject {
    const content = layoutOf(this.blocks.flatMap(entryFor));
    return content.some(({ type }) => type !== 'text' && type !== 'call') ? { content } : {};
  }

  private open(start: JsonObject, index: number | undefined): Block {
    const block = { index, start, streamed: '', signature: asText(start.signature), isDone: false };
    this.reply.countPart();
    this.blocks.push(block);
    this.append(block, asText(start.text ?? start.thinking));
    return block;
  }

  private addDelta(block: Block, delta: JsonObject): void {
    block.signature += asText(delta.signature);
    this.append(block, asText(delta.text ?? delta.thinking ?? delta.partial_json));
  }

  private append(block: Block, piece: string): void {
    const { type, id, name } = block.start;
    const isFirst = piece !== '' && block.streamed === '';
    const follows = isFirst && this.blocks.some((other) => other.start.type === type && other.streamed);
    const text = follows ? TEXT_SEPARATOR + piece : piece;
    block.streamed += piece;
    if (type === 'text') this.reply.addText(text);
    else if (type === 'thinking') this.reply.addReasoning(text);
    else if (type === 'tool_use') {
      const index = this.blocks.indexOf(block);
      this.reply.addCall({ id: asText(id), name: asText(name), index, arguments: piece });
    }
  }

  private close(block: Block): void {
    block.isDone = true;
    // A call with no arguments streams none, and some servers give them whole at the start.
    if (block.start.type === 'tool_use' && !block.streamed) {
      this.append(block, JSON.stringify(block.start.input ?? {}));
    }
  }

  private count({ usage }: JsonObject): void {
    const told = Object.entries(asObject(usage)).filter(([, count]) => asCount(count) !== undefined);
    // A zero after a real count is a placeholder.
    for (const [name, count] of told) this.counts[name] = count || (this.counts[name] ?? 0);
    this.reply.usage = usageOf(this.counts);
  }

  private end({ stop_reason, stop_details }: JsonObject): void {
    this.reply.isEmpty = false;
    this.reply.end(asText(stop_reason), asText(asObject(stop_details).explanation));
  }
}

function entryFor({ start, streamed, signature, isDone }: Block): JsonObject[] {
  if (start.type === 'tool_use') return [{ type: 'call' }];
  if (start.type === 'text') return streamed ? [{ type: 'text', text: streamed }] : [];
  if (start.type === 'redacted_thinking') return [{ type: start.type, data: asText(start.data) }];
  return start.type === 'thinking' && isDone ? [{ type: start.type, thinking: streamed, signature }] : [];
}

function usageOf(counts: JsonObject): Usage | undefined {
  const cached = asCount(counts.cache_read_input_tokens);
  const cacheWrite = asCount(counts.cache_creation_input_tokens);
  // Here `input_tokens` counts only what was neither read from the cache nor written to it.
  const input = (asCount(counts.input_tokens) ?? 0) + (cached ?? 0) + (cacheWrite ?? 0);
  if (!input) return undefined;
  const output = asCount(counts.output_tokens) ?? 0;
  return { input, output, ...(cached !== undefined && { cached }), ...(cacheWrite && { cacheWrite }) };
}
