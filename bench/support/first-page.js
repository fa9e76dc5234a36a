// Starts Vite's dev server, and fetches the page and every module that it leads to, as a browser would.
import { spawn } from 'node:child_process';

const port = process.argv[2];
const server = spawn(process.execPath, ['node_modules/vite/bin/vite.js', '--port', port, '--strictPort']);
await new Promise((resolve) => server.stdout.on('data', (bytes) => /ready in/.test(bytes) && resolve()));

const asked = new Set();
async function load(path) {
  if (asked.has(path)) return;
  asked.add(path);
  const response = await fetch(`http://localhost:${port}${path}`);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  const named = (await response.text()).matchAll(/(?:from |^import |module" src=)"(\/[^"]+)"/gm);
  await Promise.all([...named].map(([, next]) => load(next)));
}
await load('/').finally(() => server.kill());
if (![...asked].some((path) => path.includes('react-dom_client'))) throw new Error('The page is not whole.');
