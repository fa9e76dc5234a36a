import { asObjects, asText } from './json';
import type { Json, WireBody } from './model';

const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 800;

export const estimateText = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** A measure of a whole request that visits each message, and the list of tools, only once. */
function measure(ofText: (text: string) => number, ofImage: number): (body: WireBody) => number {
  const sizes = new WeakMap<object, number>();
  const sizeOf = (value: Json | undefined): number => {
    if (typeof value !== 'object' || value === null) return ofText(asText(value));
    if ('image_url' in value) return ofImage;
    // Most chat templates leave past reasoning out.
    const parts = Object.entries(value).filter(([field]) => !field.startsWith('reasoning'));
    return parts.reduce((sum, [, part]) => sum + sizeOf(part), 0);
  };
  const cached = (part: Record<string, Json>): number => {
    const size = sizes.get(part) ?? sizeOf(part);
    sizes.set(part, size);
    return size;
  };
  return (body) => [...body.messages, ...asObjects(body.tools)].reduce((sum, part) => sum + cached(part), 0);
}

export const estimateRequest = measure(estimateText, TOKENS_PER_IMAGE);

/** A floor: no tokenizer joins two words, or a word and a number, into one token. */
export const fewestTokens = measure((text) => text.match(/[a-z]+|\d+/gi)?.length ?? 0, 0);
