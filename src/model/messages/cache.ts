import { asObjects } from '../json';
import { memoize } from '../memoize';
import type { JsonObject } from '../model';
import { CACHE_MARK } from '../request/fields';
import type { Quirks } from '../request/quirks';

/** From a mark, the server looks this many blocks back for what an earlier request has cached. */
const LOOKBACK = 20;

const marked = memoize((turn: JsonObject): JsonObject => {
  const blocks = asObjects(turn.content);
  return { ...turn, content: blocks.with(-1, { ...blocks.at(-1), cache_control: CACHE_MARK }) };
});

/**
 * The request's own `cache_control` marks its end, and is usually enough. After a step of many calls, the end
 * of the last request is out of that mark's reach, and gets one too.
 */
export function withCacheMarks(turns: JsonObject[], cache: Quirks['cache']): JsonObject[] {
  const added = turns.slice(-2).flatMap((turn) => asObjects(turn.content)).length;
  const places = [
    ...(added >= LOOKBACK ? [turns.length - 3] : []),
    ...(cache === 'blocks' ? [turns.length - 1] : []),
  ];
  return turns.map((turn, index) => (places.includes(index) ? marked(turn) : turn));
}
