import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, SUM_PROJECT, test } from '../support/app';
import { inTurn } from '../support/endpoint';
import { CORS_LISTS, GENERATIONS, startMcpServer } from '../support/mcp-servers';

const call = (name, input = {}) => ({ calls: [{ name, arguments: input }] });
const lastResult = (endpoint) => endpoint.requests.at(-1).messages.at(-1).text;
const toolsOffered = (endpoint) => endpoint.requests.at(-1).body.tools.map((tool) => tool.function.name);

async function section(app, name) {
  const pane = await app.pane('Harness');
  const group = pane.getByRole('group', { name, exact: true });
  await expect(pane.getByRole('heading', { name, exact: true })).toBeVisible();
  if (!(await group.isVisible())) await pane.getByRole('heading', { name, exact: true }).click();
  return group;
}

async function addServer(app, name, url) {
  const mcp = await section(app, 'MCP');
  await mcp.getByLabel('Name').fill(name);
  await mcp.getByLabel('Address').fill(url);
  await mcp.getByRole('button', { name: 'Add server' }).click();
  return mcp;
}

const violations = async (page) =>
  (await new AxeBuilder({ page }).include('[role=tabpanel]:not([hidden])').analyze()).violations;

test('what is set in the harness pane changes the next run, and outlasts a reload', async ({
  app,
  connect,
  page,
}) => {
  const endpoint = await connect(
    inTurn(call('note', { text: 'Sums are in cents.' }), call('bash', { command: 'git push origin' }), {
      text: 'Refused.',
    }),
  );
  await app.openProject({
    ...SUM_PROJECT,
    'AGENTS.md': '## Testing\r\n- `node --test`\r\n- `npm run lint`\r\n',
    '.claude/skills/release/SKILL.md': '---\nname: release\ndescription: Use when: shipping\n---\n',
    '.claude/skills/draft/SKILL.md': '# To do',
  });

  const policy = await section(app, 'Policy');
  await policy.getByRole('radio', { name: /^Auto(?!-)/ }).check();
  await policy.getByLabel('Command', { exact: true }).fill('git push *');
  await policy.getByLabel('Reason').fill('Only people push');
  await policy.getByRole('button', { name: 'Add rule' }).click();
  const tools = await section(app, 'Tools');
  for (const name of ['calculator', 'fan_out']) await tools.getByRole('switch', { name }).uncheck();
  const stopping = await section(app, 'Stopping');
  await stopping.getByLabel('Steps').fill('-3');
  await stopping.getByLabel('Steps').press('Enter');
  await expect(stopping.getByRole('alert')).toContainText('a whole number above 0');
  await stopping.getByLabel('Steps').fill('7');
  await (await section(app, 'Context')).getByLabel('Your instructions').fill('Answer in Welsh.');

  const project = await section(app, 'Project');
  await expect(project).toContainText(
    /node --test\s*From AGENTS.md, under “Testing”.\s*Not taken: npm run lint/,
  );
  await expect(project.getByRole('listitem')).toHaveText([
    /release.*not valid YAML/,
    /not loaded.*no front matter/,
  ]);

  await app.send('Push it.');
  await app.finished('Refused.');
  expect(lastResult(endpoint)).toContain('Only people push');
  expect(toolsOffered(endpoint)).toHaveLength(10);
  expect(endpoint.requests[0].messages[0].text).toContain('Answer in Welsh.');

  const memory = await section(app, 'Memory');
  await expect(memory).toContainText('Sums are in cents.');
  await section(app, 'MCP');
  expect(await violations(page)).toEqual([]);
  await memory.getByRole('button', { name: /^Delete the note/ }).click();
  await expect(memory).toContainText('No notes yet');

  await page.reload();
  await expect((await section(app, 'Stopping')).getByLabel('Steps')).toHaveValue('7');
  await (
    await section(app, 'Policy')
  )
    .getByRole('button', { name: 'Remove the rule deny git push *' })
    .click();
  await expect(await app.pane('Harness')).toContainText('Auto, 0 rules');
});

test('an MCP server of each generation is listed and called from the browser, after asking', async ({
  app,
  connect,
}) => {
  const servers = await Promise.all(Object.keys(GENERATIONS).map((generation) => startMcpServer(generation)));
  const oldest = await startMcpServer('with a handshake', { cors: CORS_LISTS[0] });
  const shut = await startMcpServer('with a handshake', { cors: '' });
  const endpoint = await connect(
    inTurn(call('s0__count', { item: 'pens' }), call('s1__count', { item: 'pens' }), { text: 'Counted.' }),
  );
  await app.openProject();
  await app.setMode('auto');

  await expect(await addServer(app, 'keyed', `${shut.url}?api_key=1`)).toContainText(
    'This address holds a key',
  );
  for (const [index, { url }] of servers.entries()) await addServer(app, `s${index}`, url);
  await addServer(app, 'oldest', oldest.url);
  const mcp = await addServer(app, 'shut', shut.url);
  await expect(mcp.getByRole('listitem')).toHaveText([
    /5 tools/,
    /5 tools/,
    /5 tools/,
    /allows this page’s origin/,
  ]);

  await app.send('Count the pens.');
  for (const [index, server] of servers.entries()) {
    await expect(app.approval).toContainText(`Call count on ${server.url}`);
    expect(server.calls).toEqual([]);
    await app.answer(`s${index}__count`, 'Allow once');
  }
  await app.finished('Counted.');
  const results = endpoint.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text)).toEqual(['42 pens', '42 pens']);
  await Promise.all([...servers, oldest, shut].map((server) => server.close()));
});

test('the trace grows with the run, and leaves as a file or to a collector', async ({
  app,
  connect,
  page,
}) => {
  await connect(
    inTurn(
      call('delegate', { task: 'List the PRIVATE files.' }),
      call('bash', { command: 'ls' }),
      { text: 'Two.' },
      { text: 'Listed.' },
    ),
  );
  await app.openProject();
  const trace = await app.pane('Trace');
  await expect(trace).toContainText('Nothing to trace yet');

  await app.send('Look around.');
  await expect(trace.getByRole('button', { name: /^bash under way ls/ })).toBeVisible();
  await app.answer('bash', 'Allow once');
  await app.finished('Listed.');
  await expect(trace.locator('.name')).toHaveText(
    'Run Model delegate Subagent Model bash Approval Model Model'.split(' '),
  );
  await expect(trace.getByRole('figure')).toContainText('U A[c1] R(c1) A');
  await expect(trace).toContainText(/Model calls\s*4.*Cost\s*\$0/);
  await trace.getByRole('button', { name: /^Subagent/ }).click();
  await expect(trace.getByRole('link', { name: 'Open its log' })).toBeVisible();
  expect(await violations(page)).toEqual([]);

  await app.button('Export trace').click();
  const download = page.waitForEvent('download');
  await app.button('Download file').click();
  const saved = readFileSync(await (await download).path(), 'utf8');
  expect(JSON.parse(saved).resourceSpans[0].scopeSpans[0].spans).toHaveLength(9);
  expect(saved).not.toContain('PRIVATE');

  let received = '';
  const collector = createServer((request, response) => {
    request.on('data', (chunk) => (received += chunk));
    request.on('end', () =>
      response
        .writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' })
        .end('{}'),
    );
  });
  await new Promise((resolve) => collector.listen(0, '127.0.0.1', resolve));
  await app.button('Export trace').click();
  await page.getByRole('switch', { name: 'Include content' }).check();
  await page.getByLabel('Collector').fill(`127.0.0.1:${collector.address().port}`);
  await app.button('Send to collector').click();
  await expect(page.getByText('Sent 9 spans.')).toBeVisible();
  expect(received).toContain('PRIVATE');
  collector.close();

  await app.button('Prices').click();
  await page.getByLabel('Input price of gpt-4o', { exact: true }).fill('7.5');
  await app.button('Save').click();
  await page.reload();
  await (await app.pane('Trace')).getByRole('button', { name: 'Prices' }).click();
  await expect(page.getByLabel('Input price of gpt-4o', { exact: true })).toHaveValue('7.5');
});
