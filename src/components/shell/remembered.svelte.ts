/**
 * A reactive choice about the interface that outlives a reload. It is in localStorage, which can be read
 * before the first paint. `read` makes a valid value of whatever is stored there.
 */
export function remembered<Value extends string | number>(
  name: string,
  read: (stored: string | null) => Value,
): { value: Value } {
  const key = `tabwright.${name}`;
  let value = $state(read(withStorage((storage) => storage.getItem(key))));
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      withStorage((storage) => storage.setItem(key, String(next)));
    },
  };
}

/** Where storage is blocked or full, the choice lasts as long as the page. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
