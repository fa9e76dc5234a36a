/** `JSON.parse` reads any depth, but `JSON.stringify`, zod and message ports run out of stack. */
export const MAX_JSON_DEPTH = {
  fromModel: 100,
  /** Deeper, since a log wraps what a model sent. */
  inLog: 200,
};

export function nestsDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(depth - 1, inner));
}

/** Undefined when the text is not JSON, or nests too deeply. */
export function readJson(text: string, deepest: number): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Each level takes two characters, so most of a stream's chunks need no look.
    return text.length > 2 * deepest && nestsDeeperThan(deepest, value) ? undefined : value;
  } catch {
    return undefined;
  }
}
