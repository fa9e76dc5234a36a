import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { startMirror } from '../support/mirror';
import { puppet } from '../support/puppet';

const starter = (path) => [path, readFileSync(`starters/react/${path}`, 'utf8')];

const PROJECT = {
  ...Object.fromEntries(
    ['package.json', 'package-lock.json', 'vite.config.js', 'index.html', 'src/main.jsx'].map(starter),
  ),
  'src/style.css': '',
  'src/total.js': 'export const total = (items) => items.reduce((sum, { price }) => sum + price, 0);\n',
  'src/total.test.js': `import { expect, test } from 'vitest';
import { total } from './total.js';
test('adds', () => expect(total([{ price: 2 }, { price: 3 }])).toBe(5));`,
  'src/App.jsx': `import { useState } from 'react';
import { total } from './total.js';

export default function App() {
  const [name, setName] = useState('');
  const [items, setItems] = useState([]);

  function add() {
    setItems(items.concatt({ name, price: 4 }));
  }

  return (
    <main>
      <input aria-label="Item" value={name} onChange={(event) => setName(event.target.value)} />
      <button onClick={add}>Add</button>
      <p>Total: {total(items)}</p>
    </main>
  );
}
`,
  'stock/index.html': '<div id="app"></div><script type="module" src="main.js"></script>',
  'stock/main.js': `// Shows the stock.
import { draw } from './veiw.js';

draw('Loading');
const response = await fetch('/api/stok');
if (response.ok) draw(await response.text());
`,
  'stock/view.js': 'export const draw = (text) => (app.textContent = text);',
  'stock/server.js': `import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
createServer(({ url }, response) => {
  if (url === '/api/stock') return response.end('12 in stock');
  const file = 'stock' + (url === '/' ? '/index.html' : url);
  if (!existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': file.endsWith('.js') ? 'text/javascript' : 'text/html' }).end(readFileSync(file));
}).listen(3000);`,
};

/** The model knows how these are spelled. Which is wrong, and where, it learns only from the browser's result. */
const SPELLINGS = { concatt: 'concat', veiw: 'view', stok: 'stock' };

async function mend(agent, result, folder = '') {
  const [, error, file, line] = /^Errors:\n(.*) \((\S+):(\d+)\)/m.exec(result) ?? [];
  const wrong = Object.keys(SPELLINGS).find((word) => error?.includes(word));
  expect(wrong, result).toBeDefined();
  const path = folder + file;
  const text = await agent.call('read_file', { path, offset: Number(line), limit: 1 });
  const [old_text] = new RegExp(`\\S*${wrong}\\S*`).exec(text.split('\n')[0]) ?? [];
  expect(old_text, `${path}:${line} holds the fault`).toBeDefined();
  await agent.call('edit_file', { path, old_text, new_text: old_text.replace(wrong, SPELLINGS[wrong]) });
}

test('the agent finds and mends an exception on a click, a blank page and a failed request, which the tests miss', async ({
  page,
  app,
  connect,
}) => {
  test.slow();
  const mirror = await startMirror();
  await page.addInitScript((registry) => {
    if (window === top) localStorage['tabwright.preferences'] = JSON.stringify({ registry });
  }, mirror.url);
  const agent = puppet();
  await connect(agent.script, { contextWindow: 200_000 });
  await app.openProject(PROJECT);
  page.removeAllListeners('pageerror');
  await app.setMode('auto');
  await app.send('The tests pass, and yet nothing works.');
  const installed = agent.call('bash', { command: 'npm ci && npm test', timeout: 300 });
  await app.approval.getByRole('button', { name: 'Allow for this session' }).click();
  expect(await installed).toMatch(/Tests +1 passed/);

  const [, port] = /listening on port (\d+)/.exec(await agent.call('bash', { command: 'npm run dev' }));
  expect(await agent.open(`http://localhost:${port}/`)).not.toContain('Errors:');
  await agent.act('type', 'Item', 'Tea');
  await mend(agent, await agent.act('click', 'Add'));
  // Hot reload brought the edit, and kept what was typed.
  expect(await agent.act('click', 'Add')).toMatch(
    /^Clicked button "Add" \[e2\]\.\nChanges:\n- Total: 0\n\+ Total: 4$/,
  );
  expect(await agent.act('read')).toContain('textbox "Item" [e1] = "Tea"');

  await agent.call('edit_file', { path: 'src/App.jsx', old_text: './total.js', new_text: './totals.js' });
  expect(await agent.open(`localhost:${port}`)).toMatch(/Failed to resolve import.*totals\.js/);

  await agent.call('bash', { command: 'node stock/server.js' });
  const blank = await agent.open('http://localhost:3000');
  expect(blank).toContain('The page is blank.');
  await mend(agent, blank, 'stock/');
  const loading = await agent.act('read');
  expect(loading).toMatch(/loaded again.*Loading.*GET \/api\/stok failed: status 404/s);
  await mend(agent, loading, 'stock/');
  expect(await agent.open('/')).toBe('Page: http://localhost:3000/\n12 in stock');
  await mirror.close();
});
