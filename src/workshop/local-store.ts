import { parseJson } from '../model/json';

// JSON in localStorage.

/** What the browser refused to store. It lasts as long as the page. */
const unsaved = new Map<string, string>();

export function readStored(key: string): unknown {
  try {
    return parseJson(unsaved.get(key) ?? localStorage.getItem(key) ?? '');
  } catch {
    return undefined;
  }
}

/** False if it will not outlast the page. */
export function writeStored(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, JSON.stringify(value));
    return false;
  }
}

export function storedKeys(prefix: string): string[] {
  const stored = (): string[] => {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  };
  return [...new Set([...stored(), ...unsaved.keys()])].filter((key) => key.startsWith(prefix)).sort();
}
