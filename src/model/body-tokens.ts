import { estimateTokens, IMAGE_TOKENS } from '../../common/tokens';
import { itemsOf, textOf } from './body';
import { asObjects, asText } from './json';
import type { Json, JsonObject, WireBody } from './model';
import { memoize } from './memoize';

/** The markers that a chat template puts around a message. */
const TOKENS_PER_MESSAGE = 3;

function sizeOf(value: Json | undefined, ofText: (text: string) => number, ofImage: number): number {
  if (typeof value !== 'object' || value === null) return ofText(asText(value));
  const type = Array.isArray(value) ? '' : asText(value.type);
  if ('image_url' in value || type === 'image') return ofImage;
  // Most chat templates leave past reasoning out.
  if (/reasoning|thinking/.test(type)) return 0;
  const parts = Object.entries(value).filter(([field]) => !/^(reasoning|call_id|tool_use_id)/.test(field));
  return parts.reduce((sum, [, part]) => sum + sizeOf(part, ofText, ofImage), 0);
}

type Size = (part: JsonObject) => number;

/** A measure of a whole request that visits each body, message and tool only once. */
function measure(ofMessage: Size, ofTool: Size): (body: WireBody) => number {
  const [message, tool] = [memoize(ofMessage), memoize(ofTool)];
  const total = (parts: JsonObject[], size: Size): number => parts.reduce((sum, part) => sum + size(part), 0);
  return memoize((body: WireBody) => {
    const prompt = textOf(body.instructions ?? body.system);
    return (
      (prompt ? ofMessage({ prompt }) : 0) +
      total(itemsOf(body), message) +
      total(asObjects(body.tools), tool)
    );
  });
}

export const estimateRequest = measure(
  (message) => TOKENS_PER_MESSAGE + sizeOf(message, estimateTokens, IMAGE_TOKENS),
  (tool) => estimateTokens(JSON.stringify(tool)),
);

const words: Size = (part) => sizeOf(part, (text) => text.match(/[a-z]+|\d+/gi)?.length ?? 0, 0);

/** A floor: tokenizers do not join two words, or a word and a number, into one token. */
export const fewestTokens = measure(words, words);
