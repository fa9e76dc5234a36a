import { expect, test } from '../support/app';
import { inTurn, startEndpoint } from '../support/endpoint';

const bash = (command, more = {}) => ({ calls: [{ name: 'bash', arguments: { command, ...more } }] });
const FIX = { name: 'edit_file', arguments: { path: 'src/sum.js', old_text: 'a - b', new_text: 'a + b' } };

test('a dead endpoint, a 401 and a cut stream each show the cause and a Retry', async ({ app, connect }) => {
  const dead = await connect(() => ({}));
  await dead.close();
  await app.openProject();
  await app.send('Keep this message.');
  const failure = app.conversation.getByRole('alert').last();
  await expect(failure).toContainText(`127.0.0.1:${dead.port}`);

  let reply = { status: 401, error: 'Incorrect API key' };
  const revived = await startEndpoint(() => reply, { port: dead.port });
  await app.button('Retry').click();
  await expect(failure).toContainText(/key/i);

  reply = { text: 'Half of a', fault: 'cut' };
  await app.button('Retry').click();
  await expect(failure).toContainText(/cut|ended|broke/i);

  reply = { text: 'All of it.' };
  await app.button('Retry').click();
  await app.finished('All of it.');
  await expect(app.button('Retry')).toBeHidden();
  await expect(app.conversation.getByText('Keep this message.')).toHaveCount(1);
  expect(revived.requests.at(-1).messages.slice(1)).toEqual([{ role: 'user', text: 'Keep this message.' }]);
  await revived.close();
});

test('an endless loop leaves the page responsive, and Stop or the timeout ends it', async ({
  app,
  connect,
}) => {
  const spin = `node -e "console.log('spin' + 'ning'); while(true){}"`;
  await connect(inTurn(bash(spin), bash(spin, { timeout: 1 }), bash('echo $((6 * 7))'), { text: 'Over.' }));
  await app.openProject();
  await app.setMode('auto');
  await app.send('Spin.');

  await expect(app.calls('bash', 'running')).toContainText('spinning');
  await expect(await app.pane('Inspector')).toContainText('Spin.');
  await app.stopButton.click();
  await app.finished('The run was stopped.');
  await expect(app.calls('bash')).toContainText(/exit [1-9]/);

  await app.button('Continue').click();
  await app.finished('Over.');
  await expect(app.calls('bash', 'failed').last()).toContainText(/exit [1-9]/);
  await app.calls('bash', 'done').getByRole('button').click();
  await expect(app.calls('bash', 'done').locator('pre')).toHaveText(/^42/);
});

test('a message takes files, images and steering, and a draft outlives a reload', async ({
  page,
  app,
  connect,
}) => {
  const endpoint = await connect(inTurn(bash('touch a'), bash('touch a'), { text: 'Steered.' }));
  await app.openProject();
  await app.messageBox.pressSequentially('Read @sum.j');
  await app.messageBox.press('Tab');
  await page.reload();
  await expect(app.messageBox).toHaveValue('Read @src/sum.js ');

  await app.messageBox.evaluate(async (box) => {
    const canvas = new OffscreenCanvas(4000, 10);
    canvas.getContext('2d');
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'wide.png', { type: 'image/png' }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(app.button('Remove the image')).toBeVisible();
  await app.messageBox.press('Enter');
  await expect(app.conversation.getByRole('img', { name: 'Attached by you' })).toHaveJSProperty(
    'naturalWidth',
    2000,
  );

  await expect(app.approval).toContainText('touch a');
  await app.send('Be brief.');
  await expect(page.getByText('Goes in at the next step')).toBeVisible();
  await app.answer('bash', 'Allow for this session');
  await app.finished('Steered.');
  expect(endpoint.requests[0].last).toMatchObject({
    text: expect.stringContaining('a - b'),
    images: [expect.stringMatching(/^data:image\/jpeg/)],
  });
  expect(endpoint.requests[1].last.text).toContain('Be brief.');

  await app.send('/nosuch');
  await expect(page.getByRole('alert')).toContainText('There is no command /nosuch');
  await expect(app.messageBox).toHaveValue('/nosuch');
});

test('a plan is edited and run, and an untested claim is sent back for its receipt', async ({
  page,
  app,
  connect,
}) => {
  const touchTest = { name: 'write_file', arguments: { path: 'test/more.test.js', content: '' } };
  const endpoint = await connect(
    inTurn(
      { text: '{"steps":["Delete everything","Fix it"]}' },
      { reasoning: 'The sign is wrong.', calls: [FIX, touchTest] },
      { text: 'Surely fixed.' },
      { calls: [{ name: 'run_tests' }] },
      { text: 'Tested.' },
    ),
  );
  await app.openProject();
  await app.setMode('auto-edit');
  await app.send('/plan Fix the sum');
  await app.button('Remove step 1').click();
  await page.getByRole('textbox', { name: 'Step 1 of the plan' }).fill('Fix the sign');
  await app.button('Run the plan').click();
  await app.finished('Tested.');

  expect(endpoint.requests[1].last.text).toContain('1. Fix the sign');
  await expect(page.getByRole('group', { name: 'Plan' })).toHaveText(/done\s+Fix the sign/);
  await expect(app.conversation).toContainText('sent the model back');
  await expect(page.getByRole('group', { name: 'Receipt' })).toContainText(/Verified.*test\/more\.test\.js/s);
  await expect(app.conversation).not.toContainText('The sign is wrong.');
  await app.button('Reasoning').click();
  await expect(app.conversation).toContainText('The sign is wrong.');
});

test("the file tools and the shell share /tmp, and the agent can end the terminal's server", async ({
  page,
  app,
  connect,
}) => {
  const call = (name, input) => ({ calls: [{ name, arguments: input }] });
  const endpoint = await connect(
    inTurn(
      call('write_file', { path: '/tmp/notes/a.txt', content: 'one' }),
      call('edit_file', { path: '/tmp/notes/a.txt', old_text: 'one', new_text: 'two' }),
      bash(
        'until lsof -ti:3000 >/dev/null; do sleep 0.1; done; fuser -sk 3000/tcp; rev /tmp/notes/a.txt > /tmp/b.txt',
      ),
      call('read_file', { path: '/tmp/b.txt' }),
      call('read_file', { path: '/tmp' }),
      call('search', { pattern: 'two', path: '/tmp' }),
      { text: 'Shared.' },
    ),
  );
  await app.openProject();
  await app.setMode('auto');
  const terminal = await app.pane('Terminal');
  await terminal.getByRole('textbox').focus();
  await page.keyboard.insertText(`node -e "http.createServer().listen(3000)"; echo "ended $?"`);
  await page.keyboard.press('Enter');
  await app.send('Share it.');
  await app.finished('Shared.');
  const results = endpoint.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ text }) => text.trim())).toEqual([
    'Wrote /tmp/notes/a.txt.',
    'Edited /tmp/notes/a.txt.',
    '[exit code 0]',
    'owt',
    '/tmp/b.txt\n/tmp/notes/\n/tmp/notes/a.txt',
    expect.stringMatching(/^\/tmp\/notes\/a\.txt:1: ?two$/),
  ]);
  await expect(terminal).toContainText('ended 137');
});

test('a limit offers Continue, and jobs and subagents can be looked into', async ({ page, app, connect }) => {
  const serve = `node -e "setInterval(() => {}, 1000); console.log('up' + 'right')" &`;
  const delegate = { calls: [{ name: 'delegate', arguments: { task: 'Find the sum.' } }] };
  await connect(inTurn(bash(serve), delegate, { text: 'It is in src.' }, { text: 'Found.' }));
  await app.openProject();
  await app.setMode('auto');
  const harness = await app.pane('Harness');
  await harness.getByText('Stopping', { exact: true }).click();
  await harness.getByRole('spinbutton', { name: /steps/i }).fill('1');
  await page.keyboard.press('Tab');
  await app.send('Serve it.');
  await app.finished('Stopped at the step limit.');

  const jobs = page.getByRole('list', { name: 'Background jobs' });
  await jobs.getByRole('button', { name: 'Output' }).click();
  await expect(page.getByRole('dialog')).toContainText('upright');
  await page.keyboard.press('Escape');
  await jobs.getByRole('button', { name: 'End' }).click();
  await expect(jobs).toBeHidden();

  await harness.getByRole('spinbutton', { name: /steps/i }).fill('9');
  await page.keyboard.press('Tab');
  await app.button('Continue').click();
  await app.finished('Found.');
  await app.send('/rename The server');
  await page.getByRole('link', { name: 'Subagent’s log' }).click();
  await expect(app.conversation).toContainText(/Find the sum.*It is in src/s);
  await expect(app.messageBox).toBeHidden();
  await page.getByRole('link', { name: 'Back to its parent' }).click();
  await expect(page).toHaveTitle('The server · Tabwright');
});

test('a long conversation renders only what is near, and follows until the user scrolls up', async ({
  page,
  app,
  connect,
}) => {
  const { promise: scrolledUp, resolve } = withResolvers();
  await connect(async ({ step }) => {
    if (step === 10) await scrolledUp;
    const calls =
      step < 13 ? [{ name: 'read_file', arguments: { path: 'src/sum.js', limit: step + 1 } }] : [];
    return { text: `${'A paragraph.\n\n'.repeat(6)}Reply ${step}.`, calls };
  });
  await app.openProject();
  await app.send('The first message.');
  await expect(app.conversation.getByText('Reply 9.')).toBeInViewport();
  await expect(app.conversation.getByText('The first message.')).toHaveCount(0);

  await app.conversation.hover();
  await page.mouse.wheel(0, -100_000);
  await expect(app.conversation.getByText('The first message.')).toBeInViewport();
  resolve();
  await expect(app.stopButton).toBeHidden();
  await expect(app.conversation.getByText('The first message.')).toBeInViewport();

  await app.button('Go to the newest').click();
  await expect(app.conversation.getByText('Reply 13.')).toBeInViewport();
});

function withResolvers() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}
