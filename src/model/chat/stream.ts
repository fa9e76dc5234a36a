import { ServerFailure } from '../failure';
import { asCount, asObject, asObjects, asText, isObject } from '../json';
import type { Json, JsonObject } from '../model';
import type { StreamReader } from '../protocol';
import type { Assembler } from '../reply/assembler';
import { usageOf } from './usage';

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];

export class ChatReader implements StreamReader {
  private readonly details: JsonObject[] = [];
  private reasoningField = '';

  constructor(private readonly reply: Assembler) {}

  add(chunk: JsonObject): void {
    const { reply } = this;
    const [choice] = asObjects(chunk.choices);
    if (chunk.error || choice?.error || chunk.object === 'error') {
      throw new ServerFailure({ body: JSON.stringify(choice?.error ? choice : chunk) });
    }
    reply.usage = usageOf(chunk) ?? reply.usage;
    if (!choice) return;
    reply.isEmpty = false;
    const delta = asObject(choice.delta ?? choice.message);
    this.addReasoning(delta);
    this.addContent(delta.content);
    reply.addText(asText(delta.refusal));
    const legacy = isObject(delta.function_call) ? [{ function: delta.function_call }] : [];
    for (const [position, piece] of [...asObjects(delta.tool_calls), ...legacy].entries()) {
      // In a plain reply every entry is a whole call.
      this.addCall(choice.delta ? piece : { ...piece, index: position });
    }
    reply.end(asText(choice.finish_reason));
  }

  extras(): JsonObject {
    const signatures = this.reply.calls.map((call) => call.extra ?? null);
    return {
      ...(this.reasoningField && { reasoningField: this.reasoningField }),
      ...(this.details.length > 0 && { reasoningDetails: this.details }),
      ...(signatures.some(Boolean) && { signatures }),
    };
  }

  private addReasoning(delta: JsonObject): void {
    const field = REASONING_FIELDS.find((name) => asText(delta[name]));
    if (field) {
      this.reasoningField = field;
      this.reply.addReasoning(asText(delta[field]));
    }
    for (const detail of asObjects(delta.reasoning_details)) {
      // OpenRouter sends the same words in both places.
      if (!field) this.reply.addReasoning(asText(detail.text ?? detail.summary));
      joinDetail(this.details, detail);
    }
  }

  private addContent(content: Json | undefined): void {
    if (typeof content === 'string') return this.reply.addText(content);
    for (const part of asObjects(content)) {
      this.reply.addText(asText(part.text));
      this.reply.addReasoning(asText(part.thinking));
      for (const thought of asObjects(part.thinking)) this.reply.addReasoning(asText(thought.text));
    }
  }

  private addCall(piece: JsonObject): void {
    const { name, arguments: args } = asObject(piece.function);
    this.reply.addCall({
      id: asText(piece.id),
      index: asCount(piece.index),
      name: asText(name),
      arguments: isObject(args) ? JSON.stringify(args) : asText(args),
      extra: piece.extra_content,
    });
  }
}

/** A signature covers the whole text of its block, so the block's pieces must go back as one. */
function joinDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  const words = detail.type === 'reasoning.summary' ? 'summary' : 'text';
  if (!last || last.type !== detail.type || last.index !== detail.index || 'data' in detail) {
    details.push({ ...detail });
    return;
  }
  last[words] = asText(last[words]) + asText(detail[words]);
  if (detail.signature) last.signature = detail.signature;
}
