import { browserStorage, tabStorage } from '../../../common/web-storage';

/**
 * A reactive value of the interface that outlives a reload. It is in web storage, which can be read before
 * the first paint. `read` makes a valid value of whatever is stored there.
 */
export function remembered<Value extends string | number>(
  name: string,
  read: (stored: string | null) => Value,
  place: 'localStorage' | 'sessionStorage' = 'localStorage',
): { value: Value } {
  const key = `tabwright.${name}`;
  const storage = place === 'localStorage' ? browserStorage : tabStorage;
  let value = $state(read(storage.getText(key)));
  return {
    get value() {
      return value;
    },
    set value(next) {
      value = next;
      storage.setText(key, String(next));
    },
  };
}
