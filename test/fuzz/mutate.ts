import type { Random } from '../support/random';

/** Long enough that work which grows with the square of the length passes the time limit. */
const MAX_RUN = 200_000;

const ODD_TEXT = [
  ...'\0\t\r\n "\'`\\/.,:;#*-_=&!|<>[]{}()@%$?0a\u00a0\u2028\ufeff\ud83dé😀',
  ...[
    '',
    '..',
    '../',
    '\r\n',
    '\n\n',
    '__proto__',
    'constructor',
    'toString',
    'C:\\',
    '.git',
    'node_modules',
  ],
];
const ODD_NUMBERS = [0, -1, 0.5, 2 ** 31, 2 ** 32, 2 ** 53, 9e15, 1e308, -1e308];
const ODD_WORDS = [0, 1, 0x7f, 0x80, 0xff, 0xffff, 0x7fffffff, 0xfffffffe, 0xffffffff];
const BRACKETS = [
  ['[', ']'],
  ['{"a":', '}'],
] as const;

/** How often to repeat something of this length. Long runs are slow, and so rare. */
function times(random: Random, length: number): number {
  const most = MAX_RUN / Math.max(length, 1);
  return Math.ceil(random.oneIn(40) ? most : Math.min(most, random.pick([2, 3, 10, 100])));
}

/** Applies `change` once or a few times. */
export function several<Value>(random: Random, value: Value, change: (value: Value) => Value): Value {
  do value = change(value);
  while (random.oneIn(2));
  return value;
}

/** One edit. `words` are the format's own syntax. */
export function mutateText(random: Random, text: string, words: readonly string[] = []): string {
  const word = () => random.pick(words.length > 0 && !random.oneIn(3) ? words : ODD_TEXT);
  const anywhere = random.below(text.length + 1);
  const start = random.oneIn(3) ? text.lastIndexOf('\n', anywhere) + 1 : anywhere;
  const end = start + random.below(random.pick([2, 8, 80]));
  const [before, part, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const repeated = (piece: string) => piece.repeat(times(random, piece.length));
  return random.pick([
    () => before,
    () => before + after,
    () => before + word() + after,
    () => before + word() + part + after,
    () => before + word() + word() + part + after,
    () => before + repeated(part) + after,
    () => before + repeated(word()) + part + after,
    () => before + repeated(word() + word()) + part + after,
    () => text.slice(0, anywhere) + part + text.slice(anywhere),
  ])();
}

/** One edit to one value inside JSON text, which stays JSON. Text that is not JSON gets an edit as text. */
export function mutateJson(random: Random, json: string, words: readonly string[] = []): string {
  const places: [holder: Record<string, unknown>, key: string][] = [];
  let root: Record<string, unknown>;
  try {
    root = {
      value: JSON.parse(json, function (key, value) {
        if (key) places.push([this, key]);
        return value;
      }),
    };
  } catch {
    return mutateText(random, json, words);
  }
  const [holder, key] = places.length > 0 && !random.oneIn(50) ? random.pick(places) : [root, 'value'];
  const [otherHolder, otherKey] = places.length > 0 ? random.pick(places) : [root, 'value'];
  const old = holder[key];
  const written = (value: unknown) => JSON.stringify(value) ?? 'null';
  const [open, close] = random.pick(BRACKETS);
  const depth = times(random, open.length);
  const ofSameType = (): string => {
    if (typeof old === 'string') return written(mutateText(random, old, words));
    if (typeof old === 'number') return written(random.pick([...ODD_NUMBERS, old + 1, old - 1]));
    if (!Array.isArray(old))
      return written({ ...(old as object), [random.pick(ODD_TEXT)]: otherHolder[otherKey] });
    const item = random.pick(old);
    return written([...old, ...Array(times(random, written(item).length)).fill(item)]);
  };
  const replacement = random.pick([
    ofSameType,
    ofSameType,
    ofSameType,
    () => written(otherHolder[otherKey]),
    () =>
      written(
        random.pick([null, true, [], {}, random.pick(ODD_NUMBERS), random.pick([...ODD_TEXT, ...words])]),
      ),
    () => open.repeat(depth) + written(old) + close.repeat(depth),
    () => undefined,
  ])();
  // Put in as text, since `JSON.stringify` cannot nest as deeply as `JSON.parse`.
  const hole = 'a hole for the replacement';
  holder[key] = replacement && hole;
  return written(root.value).replace(`"${hole}"`, () => replacement!);
}

/** One edit to the bytes, most often to a field of one, two or four. */
export function mutateBytes(random: Random, bytes: Uint8Array, from = 0): Buffer {
  const copy = Buffer.from(bytes);
  const at = from + random.below(copy.length - from);
  const size = random.pick([1, 2, 4]);
  if (at + size > copy.length || random.oneIn(20)) return copy.subarray(0, at);
  if (random.oneIn(10))
    return Buffer.concat([copy.subarray(0, at), copy.subarray(random.below(copy.length))]);
  const near = copy.readUIntLE(at, size) + random.pick([1, -1]);
  const value = random.pick([random.pick(ODD_WORDS), random.below(2 ** 32), near]) >>> 0;
  copy.writeUIntLE(value % 256 ** size, at, size);
  return copy;
}

/** One edit to one item of a list: changed, dropped, doubled or moved. */
export function mutateList<Item>(
  random: Random,
  list: readonly Item[],
  change: (item: Item) => Item,
): Item[] {
  if (list.length === 0) return [];
  const at = random.below(list.length);
  if (!random.oneIn(4)) return list.with(at, change(list[at]!));
  const rest = random.oneIn(2) ? list.toSpliced(at, 1) : [...list];
  return random.oneIn(3) ? rest : rest.toSpliced(random.below(rest.length + 1), 0, list[at]!);
}
