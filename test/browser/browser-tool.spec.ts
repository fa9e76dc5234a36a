import { expect, test } from '../support/app';
import { puppet } from '../support/puppet';
import { startStandIn } from '../support/stand-in/host';

const SHOP = {
  'index.html': `<!doctype html>\r\n<title>Shop</title><style>body { background: #cde; font-family: sans-serif }</style>
<h1>Shop</h1><a href="two.html">Two</a>
<p hidden>Hidden</p><p style="visibility: hidden">Hidden</p><details><summary>More</summary>Hidden</details>
<label>Name <input onblur="out.textContent = 'Left'"></label><input aria-label="Id" readonly><button disabled>Off</button>
<ul><li>Milk <button>Delete</button><li>Eggs <button onclick="this.parentNode.remove()">Delete</button></ul>
<div style="position: relative"><button>Under</button><div id="veil" style="position: absolute; inset: 0"></div></div>
<button onclick="boom()">Boom</button><button hidden>Gone</button>
<button onclick="setTimeout(() => (out.textContent = confirm('Really?')), 400)">Ask later</button>
<button onclick="Promise.all(['private.txt', '.env'].map((path) => fetch(path).then((r) => r.text()))).then((all) => (out.textContent = all))">Peek</button>
<button onclick="/(a+)+$/.test('a'.repeat(80) + 'b')">Hang</button>
<p id="out"></p>
<script>
function boom() {
  null.x;
}
</script>`,
  'two.html': '<script type="module" src="two.js"></script><script src="slip.js"></script>',
  'two.js': `\nimport { other } from './one.js';`,
  'one.js': 'export const one = 1;',
  'slip.js': '\n\nlet let = ;',
  'private.txt': 'hunter2',
  'policy.json': '{ "rules": [{ "effect": "deny", "tool": "read_file", "path": "private.txt" }] }',
};

const GUESTS = {
  'server.js': `import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
createServer(({ method, url }, response) => {
  if (url === '/app.js') return response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync('app.js'));
  if (url === '/gone') return response.writeHead(404).end();
  if (method === 'POST') appendFileSync('guests.txt', 'One more\\n');
  const form = '<form method="post" action="/thanks"><input aria-label="Name"><button>Sign</button></form><button id="b">Break</button><script src="/app.js"></script>';
  response.writeHead(200, { 'content-type': 'text/html' }).end(method === 'POST' ? '<h1>Thanks</h1>' : form);
}).listen(0);`,
  'app.js': `b.onclick = () => {\n  fetch('/gone');\n  nope();\n};`,
  'package.json': '{ "type": "module" }',
};

async function start({ app, connect, page }, files, mode = 'auto') {
  const agent = puppet();
  const endpoint = await connect(agent.script, { contextWindow: 200_000 });
  await app.openProject(files);
  // Playwright counts a previewed page's errors as the app's.
  page.removeAllListeners('pageerror');
  if (mode !== 'ask') await app.setMode(mode);
  return { agent, endpoint };
}

test('the agent reads and uses a page, is told what it cannot do, and takes pictures, with the pane closed and open', async ({
  app,
  connect,
  page,
}) => {
  const { agent, endpoint } = await start({ app, connect, page }, SHOP);
  await app.send('Try the page.');
  await app.messageBox.focus();
  expect(await agent.act('read')).toContain('No page is open');
  const outline = await agent.open('index.html');
  expect(outline).toMatch(
    /^Page: \/index.html "Shop"\nheading "Shop"\nlink "Two" \[e1\]\n.*textbox "Name" \[e3\]\n/s,
  );
  expect(outline).not.toMatch(/Hidden|Gone/);

  for (const [call, result] of [
    [['click', 'Off'], /^button "Off" \[e5\] is disabled, so nothing was done\.$/],
    [['click', 'Under'], /^button "Under" \[e8\] is covered by div#veil/],
    [['click', 'Gone'], /^"Gone" is hidden/],
    [['click', 'Ask'], /^Nothing on the page matches "Ask".*\nbutton "Ask later"/s],
    [
      ['click', 'Delete'],
      /^"Delete" matches 2 elements.*\[e6\] in "Milk Delete"\n.*\[e7\] in "Eggs Delete"$/s,
    ],
    [['type', 'Id', 'x'], /is read-only/],
    [['click', 'e7'], /^Clicked button "Delete" \[e7\]\.\nChanges:\n- - Eggs button "Delete" \[e7\]$/],
    [['click', 'e7'], /^e7 is not on the page/],
    [['click', 'Boom'], /Nothing on the page changed\.\nErrors:\nUncaught TypeError: .* \(index.html:15\)$/],
    [['click', 'Ask later'], /\+ true\nConsole:\nconfirm\("Really\?"\) was shown/],
    [['click', 'Peek'], /\+ There is no private.txt in the workspace.,Hidden files are not served/],
    [
      ['type', 'label input', 'Ada'],
      /^Typed into .*\nChanges:\n- textbox "Name" \[e3\]\n\+ textbox "Name" \[e3\] = "Ada"$/,
    ],
  ])
    expect(await agent.act(...call)).toMatch(result);
  await expect(app.messageBox).toBeFocused();

  // A dialog of the app's own must not get in the page's way.
  await app.button(/No network/).click();
  expect(await agent.act('press', undefined, '!')).toMatch(/\+ textbox "Name" \[e3\] = "Ada!"$/);
  expect(await agent.act('click', 'More')).toMatch(/\+ Hidden.*\+ Left/s);
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await agent.act('screenshot');
  const frame = (await app.pane('Preview')).frameLocator('iframe').frameLocator('iframe');
  await expect(frame.getByLabel('Name')).toHaveValue('Ada!');
  await agent.act('type', 'Name', 'Grace');
  await expect(frame.getByLabel('Name')).toHaveValue('Grace');
  await agent.act('screenshot', undefined, 'phone');
  expect(JSON.stringify(endpoint.requests.at(-1).body).match(/data:image\/jpeg/g)).toHaveLength(2);
  const pictures = app.calls('browser').getByRole('img', { name: 'Sent to the model' });
  await expect(pictures.last()).toHaveJSProperty('naturalWidth', 390);
  await expect(pictures.first()).toHaveJSProperty('naturalWidth', 1280);
  await app.pane('Files');
  expect(await agent.act('read')).toContain('= "Grace"');

  const two = await agent.act('click', 'Two');
  expect(two).toMatch(/Page: \/two.html\nThe page is blank\./);
  expect(two).toMatch(/SyntaxError.* \(slip.js:3\)/);
  expect(two).toMatch(/does not provide an export named 'other' \(two.js:2\)/);

  await agent.open('index.html');
  expect(await agent.act('click', 'Hang')).toContain('did not respond for 4 seconds, so it was ended');
  expect(await agent.open('index.html')).toContain('heading "Shop"');
  expect(await agent.call('bash', { command: 'cat one.js' })).toContain('export const one');
  agent.finish('It works.');
  await app.finished('It works.');
});

const NOTES = {
  'index.html': `<style>body { margin-top: 200px; background: linear-gradient(red, red) } ul { background: blue } ul button { display: none } li:hover button { display: inline }</style>
<ul><li onmouseenter="out.textContent = 'Entered'"><span ondblclick="this.textContent = prompt('New name')">Milk</span>
<button onclick="confirm('Sure?') && this.parentNode.remove()">Remove</button></ul>
<table><tr><th onclick="">Price</table>
<label>Email: * <input onkeydown="event.keyCode === 46 && (out.textContent = 'Delete key')"></label>
<button id="save" oncontextmenu="out.textContent = 'Menu'" onclick="out.textContent = prompt('Title')">Save</button><p id="out"></p>
<i onmousedown="setTimeout(() => document.querySelector('input').focus(), 50)">Later</i>
<b onmousedown="(function draw(n) { out.textContent = n || 'Drawn'; n && requestAnimationFrame(() => draw(n - 1)) })(8)">Animate</b>
<ol id="list" ><script>list.addEventListener('click', ({ target }) => (target.parentNode.remove(), (list.innerHTML += '')))</script>
<li>Tea <button>Drop</button><li>Jam <button>Drop</button><li>Egg <button>Drop</button><li>Egg <button>Drop</button></ol>`,
};

test('the agent hovers, double-clicks, answers dialogs, and names things as in Playwright; a replay has its picture', async ({
  app,
  connect,
  page,
}) => {
  const { agent } = await start({ app, connect, page }, NOTES);
  await app.send('Try the page.');
  expect(await agent.open('index.html')).toContain('- Milk\ntable: clickable [e1] Price');
  for (const [call, result] of [
    [['click', 'Remove'], /is hidden.*"hover"/s],
    [['click', 'text=Milk', 'hover'], /\+ - Milk button "Remove".*\+ Entered/s],
    [['click', 'ul button', 'cancel'], /Nothing on the page changed.*answered with Cancel/s],
    [['click', 'span:has-text("mil")', 'double'], /^Double-clicked.*answered with ""/s],
    [['click', 'button Save', 'right'], /\+ Menu/],
    [['click', "getByRole('button', { name: 'Save' })"], /click with the answer as text/],
    [['click', 'role=button[name="Save"]', 'Notes'], /\+ Notes/],
    [['type', 'Email', 'a.b'], /= "a.b"$/],
    // With the pane closed, a page still gets its frames.
    [['click', 'Animate'], /\+ Drawn/],
    [['click', 'Later'], /^Clicked/],
    [['type', undefined, 'c'], /= "c"$/],
    // The list is drawn anew. A ref passes to its element's like, unless two were alike.
    [['click', 'e4'], /^Clicked button "Drop" \[e4\]/],
    [['click', 'e6'], /^e6 is not on the page/],
    [['click', 'e5'], /^Clicked .*\n- - Jam/s],
    [['press', undefined, 'F5'], /- Milk\n/],
  ])
    expect(await agent.act(...call)).toMatch(result);
  expect(await agent.call('browser', { action: 'screenshot', url: 'other.html' })).toContain(
    'This is the page that was open, /index.html.',
  );
  agent.finish('It works.');
  await app.finished('It works.');

  await app.button('Share').click();
  const field = page.getByRole('textbox', { name: 'Link', exact: true });
  const without = await field.inputValue();
  await page.getByRole('switch', { name: 'Include 1 screenshot' }).click();
  await expect(field).not.toHaveValue(without);
  const picture = app.calls('browser').getByRole('img', { name: 'Sent to the model' });
  await page.goto(await field.inputValue());
  await app.button('Open without them').click();
  await expect(picture).toHaveJSProperty('naturalWidth', 1280);
  // Above the list and far below it, there is only the body's background.
  const reds = await picture.evaluate((image) => {
    const paper = new OffscreenCanvas(1280, 800).getContext('2d');
    paper.drawImage(image, 0, 0);
    return [8, 208, 790]
      .map((y) => paper.getImageData(900, y, 1, 1).data)
      .map(([red, green]) => red - green > 200);
  });
  expect(reds).toEqual([true, false, true]);
});

async function signTheBook(agent, serving) {
  const [, port] = /listening on port (\d+)/.exec(await serving);
  expect(await agent.open(`http://localhost:${port}`)).toContain('button "Sign" [e2]');
  expect(await agent.act('click', 'Break')).toMatch(
    /nope is not defined \(app.js:3\)\nGET \/gone failed: status 404 \(app.js:2\)/,
  );
  expect(await agent.act('type', 'Name', 'Ada\n')).toContain(
    `Page: http://localhost:${port}/thanks\nheading "Thanks"`,
  );
  expect(await agent.call('read_file', { path: 'guests.txt' })).toContain('One more');
}

test('using a page asks as a command does, and what its server writes is the agent’s change', async ({
  app,
  connect,
  page,
}) => {
  const { agent } = await start({ app, connect, page }, GUESTS, 'ask');
  await app.send('Sign the book.');
  const signed = signTheBook(agent, agent.call('bash', { command: 'node server.js' }));
  await app.answer('bash', 'Allow once');
  await expect(app.approval).toContainText('can make its server write');
  await app.answer('browser', 'Allow for this session');
  await signed;
  agent.finish('Signed.');
  await app.finished('guests.txt');
});

test('it works on the WebContainer stand-in', async ({ app, connect, page }) => {
  const host = await startStandIn();
  await host.serve(page);
  const { agent } = await start({ app, connect, page }, GUESTS);
  await app.button(/No network/).click();
  await app.button('Move and open the network').click();
  await expect(app.button(/Network open/)).toBeVisible();
  await app.send('Sign the book.');
  try {
    await signTheBook(agent, agent.call('bash', { command: 'node server.js' }));
    expect(await agent.act('screenshot')).toBe('The picture shows the page at 1280 × 800.');
    await expect((await app.pane('Preview')).frameLocator('iframe').getByRole('heading')).toHaveText(
      'Thanks',
    );
  } finally {
    host.close();
  }
});
