type Place = 'localStorage' | 'sessionStorage';

/**
 * A reactive value of the interface that outlives a reload. It is in web storage, which can be read before
 * the first paint. `read` makes a valid value of whatever is stored there.
 */
export function remembered<Value extends string | number>(
  name: string,
  read: (stored: string | null) => Value,
  place: Place = 'localStorage',
): { value: Value } {
  const key = `tabwright.${name}`;
  let value = $state(read(withStorage(place, (storage) => storage.getItem(key))));
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      withStorage(place, (storage) => storage.setItem(key, String(next)));
    },
  };
}

/** Where storage is blocked or full, the value lasts as long as the page. */
function withStorage<Result>(place: Place, use: (storage: Storage) => Result): Result | null {
  try {
    return use(window[place]);
  } catch {
    return null;
  }
}
