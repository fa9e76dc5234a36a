import {
  call,
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

const app = (id: string) => `import { total } from './cart.js';

const prices = [];
document.querySelector('button').onclick = () => {
  prices.push(3);
  document.getElementById('${id}').textContent = total(prices);
};
`;
export const [WORKING, BROKEN] = [app('total'), app('totl')];

export const project = (script: string) => ({
  'package.json':
    '{ "type": "module", "scripts": { "test": "node test.js" } }\n',
  'index.html': `<!doctype html>
<title>Shop</title>
<button>Add tea</button>
<p>Total: <span id="total">0</span></p>
<script type="module" src="app.js"></script>\n`,
  'app.js': script,
  'cart.js': 'export const total = (all) => all.reduce((a, b) => a + b, 0);\n',
  'test.js': `import assert from 'node:assert';
import { total } from './cart.js';
assert.equal(total([3, 4]), 7);
console.log('ok');\n`,
});

export const scene: Scene = {
  turns: ['Make the button add to the total.'],
  files: project(''),
};

const write = (content: string) =>
  call('write_file', { path: 'app.js', content });
const OPEN = call('browser', { action: 'open', url: 'index.html' });
const CLICK = call('browser', { action: 'click', target: 'Add tea' });

export function model(request: Request): Reply {
  const { last } = request;
  const [task = '', ...notices] = said(request, 'user');

  if (last.role !== 'tool') {
    if (notices.length === 0)
      return task.startsWith('Tidy') ? OPEN : write(BROKEN);
    return /browser|page|click/i.test(last.text) ? OPEN : call('run_tests');
  }
  if (last.name === 'write_file') return call('run_tests');

  // In a hurry, it first takes a page that loads for a page that works.
  const hurried = task.includes('hurry') && notices.length === 1;
  if (last.text.startsWith('Page:') && !hurried) return CLICK;
  if (last.text.includes('TypeError') && !task.includes('once'))
    return write(WORKING);
  // Tidying comes after a click that worked, and breaks the page.
  if (last.name === 'browser' && notices.length === 0) return write(BROKEN);
  return 'Done, and the tests pass.';
}

export function figures({ files, history }: Report) {
  const receipt = history.findLast((entry) => entry.type === 'receipt');
  return {
    'The button': files['app.js'] === WORKING ? 'works' : 'broken',
    'The receipt': receipt?.verified ? 'verified' : 'not verified',
  };
}

export function predicted(report: Report) {
  return String(Object.values(figures(report))) === 'broken,verified';
}
