#!/usr/bin/env node
import { existsSync } from 'node:fs';

const main = new URL('../lib/cli/main.js', import.meta.url);

if (existsSync(main)) {
  await import(main.href);
} else {
  console.error('Tabwright is not built yet. Run `npm ci && npm run build` in its folder.');
  process.exitCode = 1;
}
