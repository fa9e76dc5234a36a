export function memoryCache() {
  const stored = new Map();
  return {
    stored,
    get: async (key) => stored.get(key),
    put: async (key, bytes) => void stored.set(key, bytes),
  };
}
