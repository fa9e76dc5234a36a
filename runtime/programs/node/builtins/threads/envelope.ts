/** A message with its ports taken out, since the browser cannot clone ours. */
export interface Envelope<Port> {
  value: unknown;
  ports: Port[];
}

const PORT = '$tabwright:port';

export function pack<Port>(value: unknown, ports: Port[]): Envelope<Port> {
  if (ports.length === 0) return { value, ports };
  const mark = (item: object): unknown =>
    ports.includes(item as Port) && { [PORT]: ports.indexOf(item as Port) };
  return { value: replacing(value, mark), ports };
}

export function unpack<Port>({ value, ports }: Envelope<Port>): unknown {
  if (ports.length === 0) return value;
  return replacing(value, (item) => PORT in item && ports[item[PORT] as number]);
}

/** A copy of the containers in `value`, in which each object for which `swap` has an answer is that answer. */
function replacing(
  value: unknown,
  swap: (item: object) => unknown,
  seen = new Map<object, unknown>(),
): unknown {
  if (typeof value !== 'object' || !value) return value;
  const known = seen.get(value) ?? swap(value);
  if (known) return known;
  const inner = (item: unknown): unknown => replacing(item, swap, seen);
  const keeping = <Copy>(copy: Copy): Copy => (seen.set(value, copy), copy);
  if (value instanceof Map) {
    const copy = keeping(new Map());
    for (const [key, item] of value) copy.set(key, inner(item));
    return copy;
  }
  if (!Array.isArray(value) && Object.prototype.toString.call(value) !== '[object Object]') return value;
  const copy = keeping(Array.isArray(value) ? [] : {});
  for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, inner(item));
  return copy;
}
