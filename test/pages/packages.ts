import { createPackageFetcher } from '../../src/packages/registry.ts';
import './embedded.ts';

const stored = new Map();
const cache = { get: async (key) => stored.get(key), put: async (key, bytes) => void stored.set(key, bytes) };
const { run } = window;

window.run = (command, { registry } = {}) =>
  run(command, registry && { fetchPackage: createPackageFetcher({ registry, cache }) });
