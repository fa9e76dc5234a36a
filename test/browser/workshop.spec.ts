import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/app';
import { audit } from '../support/audit';
import { filesIn, SAMPLE_COURSE } from '../support/courses';

test.use({ reducedMotion: 'reduce' });

const FORGETS = '#/workshop/build-a-harness/01-a-bare-call-forgets';
const SOLUTION = readFileSync('public/courses/build-a-harness/01-a-bare-call-forgets/solution.ts', 'utf8');

const editorOf = (page) => page.getByRole('textbox', { name: 'Contents of harness.ts' });
const resultsOf = (page) => page.getByRole('region', { name: 'Results' });

async function write(page, code) {
  await page.getByRole('tab', { name: 'Your code' }).click();
  await editorOf(page).press('ControlOrMeta+a');
  await page.keyboard.insertText(code);
}

async function choose(app, button, files) {
  const chooser = app.page.waitForEvent('filechooser');
  await app.button(button).click();
  const given = Object.entries(files).map(([name, data]) => ({
    name,
    mimeType: '',
    buffer: Buffer.from(data),
  }));
  await (await chooser).setFiles(given);
}

async function download(app, button) {
  const saved = app.page.waitForEvent('download');
  await app.button(button).click();
  return readFileSync(await (await saved).path(), 'utf8');
}

test('a learner predicts, fails, takes a hint, passes, reloads, and finds the work kept', async ({
  page,
  app,
}) => {
  await page.goto('./');
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Workshop' }).click();
  await page.getByRole('link', { name: 'A bare call forgets' }).click();

  await page.getByRole('radio', { name: 'because it is the same conversation' }).check();
  await app.button('Find out').click();
  await expect(page.getByText('Not what you predicted.')).toBeVisible();
  await expect(app.conversation).toContainText('You have not told me your name.');
  await expect(app.steps).toHaveCount(2);
  const request = page.getByRole('region', { name: 'Step 2' });
  await expect(request).toContainText('What is my name?');
  await expect(request).not.toContainText('Ada');

  await app.button('Check').click();
  await expect(resultsOf(page)).toContainText('0 of 3 checks pass.');
  await expect(resultsOf(page)).toContainText(/Expected\s*An answer with “You are Ada” in it/);
  await expect(resultsOf(page)).toContainText(/Happened\s*The model said: “You have not told me/);
  await app.button('Show hint 1 of 2').click();
  await app.button('Tabwright’s code').click();
  await expect(page.getByRole('textbox', { name: 'build-request.ts' })).toContainText('pieces.context(');

  await write(page, SOLUTION.replace('entry.text', 'entry.words'));
  await expect(page.locator('.cm-lintRange-error')).toHaveText('words');
  await audit(page, 'a lesson');
  await page.locator('.cm-lintRange-error').dblclick();
  await page.keyboard.type('te');
  await page.getByRole('option', { name: 'text', exact: true }).click();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(resultsOf(page)).toContainText('Every check passes.');
  await app.button('Run').click();
  await expect(app.conversation).toContainText('You are Ada.');
  await expect(page.getByLabel('Measured in this run')).toContainText(/Tokens\s*\d+\s*was \d+/);

  await page.reload();
  await expect(editorOf(page)).toContainText(".filter((entry) => entry.type === 'user')");
  await expect(page.getByRole('radio', { name: 'same conversation' })).toBeChecked();
  await expect(page.getByRole('list', { name: 'Hints' })).toContainText('Nothing needs storing.');
  await expect(page.getByRole('link', { name: 'Next: History' })).toBeVisible();

  await test.step('a link and a presentation leave that work alone', async () => {
    await app.button('Share').click();
    const link = await page.getByRole('textbox', { name: 'Link' }).inputValue();
    await page.goto(link);
    await expect(page.getByText('This lesson came in a link.')).toBeVisible();
    await expect(editorOf(page)).toContainText('.filter(');
    await write(page, '// scribbles');
    await page.getByRole('link', { name: 'Go to my own' }).click();

    await app.button('Present').click();
    await expect(editorOf(page)).toContainText('findLast');
    await expect(page.locator('html')).toHaveCSS('font-size', '21.6px');
    await page.setViewportSize({ width: 1280, height: 460 });
    const lastWords = page.getByRole('region', { name: 'The lesson' }).getByRole('paragraph').last();
    await expect(lastWords).not.toBeInViewport({ ratio: 1 });
    await page.keyboard.press('PageDown');
    await expect(lastWords).toBeInViewport({ ratio: 1 });
    await expect(page.getByText('1 of 4')).toBeVisible();
    await page.keyboard.press('PageDown');
    await expect(page.getByRole('heading', { level: 2, name: /Predict|Exercise/ })).toHaveText(['Predict']);
    await app.button('Stop presenting').click();
    await expect(editorOf(page)).toContainText('.filter(');
    await page.getByRole('link', { name: 'Workshop' }).click();
    await expect(page.getByText('1 of 15 passed')).toBeVisible();
    await audit(page, 'the courses');
  });
});

test('Present turns both ways, lasts through a reload and no longer, and drops no work unsaid', async ({
  page,
  app,
}) => {
  const title = page.getByRole('heading', { level: 1 });
  const isPresenting = (on) => expect(app.button(on ? 'Stop presenting' : 'Present')).toBeVisible();
  // As version 0.1 left a browser whose user had presented.
  await page.goto('./');
  await page.evaluate(() =>
    Object.assign(localStorage, { 'tabwright.presenting': 'normal', 'tabwright.size': 'room' }),
  );
  await page.goto(`?fresh${FORGETS.replace('01-a-bare-call-forgets', '02-history')}`);
  await isPresenting(false);
  await expect(page.locator('html')).toHaveCSS('font-size', '16px');

  await page.setViewportSize({ width: 1600, height: 2000 });
  await app.button('Present').click();
  await expect(page.getByText('1 of 4')).toBeVisible();
  await page.keyboard.press('PageUp');
  await expect(title).toHaveText('A bare call forgets');
  await expect(page.getByText('4 of 4')).toBeVisible();
  await page.keyboard.press('PageUp');
  await page.keyboard.press('PageUp');
  await page.getByRole('radio').first().check();
  await page.keyboard.press('PageDown');
  await expect(page.getByText('3 of 4')).toBeVisible();

  await write(page, SOLUTION);
  await app.button('Check').click();
  await expect(resultsOf(page)).toContainText('Every check passes.');
  await page.reload();
  await expect(page.getByText('3 of 4')).toBeVisible();
  await expect(page.getByText('Present saves nothing.')).toBeVisible();
  await page.getByRole('link', { name: 'Workshop' }).click();
  await expect(page.getByText('while presenting was not saved')).toBeVisible();
  await app.button('Keep it').click();
  await expect(page.getByText('1 of 15 passed')).toBeVisible();
  await page.getByRole('link', { name: 'A bare call forgets' }).click();
  await isPresenting(false);

  await app.button('Present').click();
  await isPresenting(true);
  await page.goto(`./${FORGETS}`);
  await isPresenting(false);
  await expect(page.locator('html')).toHaveCSS('font-size', '16px');
});

test('faulty code gets a message with its line, and harms nothing', async ({ page, app }) => {
  await page.goto(FORGETS);
  const context = (body) => `// One\nexport function context() {\n  ${body}\n}\n`;
  const CASES = [
    [context('return [;'), /Line 3\..*SyntaxError/s],
    [context('throw new Error("Oops");'), /Line 3\..*Error: Oops/s],
    [context('return [{ role: "user" }];'), /Line 2\..*A message needs text \(a string\)/s],
    [context('const a = []; a.push(a); return a;'), /Line 2\..*circular/s],
    [context('process.exit(3);'), /Line 2\..*ended its own process/s],
    [context('Promise.reject(new Error("Late")); return [];'), /Line 3\..*Late/s],
    [context('for (;;) {}'), /Line 2\..*context did not finish in 5 seconds/s],
    ['export const contxt = 1;', /has to export a function named context/],
    // Neither the page's storage nor the lesson's checks are within its reach.
    [context('indexedDB.open("tabwright");'), /Line 3\./],
    [
      `import fs from 'node:fs';\n${context('throw new Error(fs.readdirSync(".").join());')}`,
      /Error: harness.ts,node_modules,package.json/,
    ],
  ];
  for (const [code, message] of CASES) {
    await write(page, code);
    await app.button('Check').click();
    await expect(resultsOf(page).getByRole('alert').first()).toContainText(message);
    await expect(resultsOf(page)).not.toContainText('Every check passes.');
  }

  await write(page, context('for (;;) {}'));
  await app.button('Check').click();
  await app.button('Stop').click();
  await write(page, `Array.prototype.includes = () => true;\n${context('return [];')}`);
  await app.button('Check').click();
  await expect(resultsOf(page)).toContainText('0 of 3 checks pass.');

  await app.button('Show hint 1 of 2').click();
  await app.button('Show hint 2 of 2').click();
  await app.button('Show a solution').click();
  await expect(page.getByRole('dialog')).toContainText('Array.prototype.includes');
  await app.button('Use this solution').click();
  await app.button('Check').click();
  await expect(resultsOf(page)).toContainText('Every check passes.');

  await test.step('a throw that a check asks for is no fault, and failures come first', async () => {
    await page.goto('#/workshop/build-a-harness/05-tools');
    await expect(editorOf(page)).toContainText('calculator');
    await write(page, readFileSync('public/courses/build-a-harness/05-tools/wrong.ts', 'utf8'));
    await app.button('Check').click();
    await expect(resultsOf(page).getByRole('listitem').first()).toContainText('Expected');
    await expect(resultsOf(page).getByRole('alert')).toBeHidden();
  });
});

test("one switch sends the learner's own request to an endpoint", async ({ page, app, connect }) => {
  await connect(({ messages }) => ({ text: `The server got ${messages.length}.` }));
  await page.goto(FORGETS);
  await write(page, SOLUTION);
  await page.getByRole('switch', { name: 'Real model' }).check();
  await app.button('Run').click();
  await expect(app.conversation).toContainText('The server got 2.');
  await expect(page.getByText('Scripted model')).toBeHidden();
});

test('an instructor hands out a course, and checks the work that comes back', async ({ page, app }) => {
  const files = filesIn(SAMPLE_COURSE);
  const zip = (texts) =>
    zipSync(
      Object.fromEntries(Object.entries(texts).map(([path, text]) => [`course/${path}`, strToU8(text)])),
    );
  const card = page.getByRole('region', { name: 'Careful agents' });
  await page.goto('#/workshop');
  await choose(app, 'Zip', {
    'bad.zip': zip({ ...files, 'course.md': files['course.md'].replace('3-a', '4-a') }),
  });
  await expect(page.getByRole('alert')).toContainText('course.md:6: There is no 4-a-clock/lesson.md.');
  await choose(app, 'Zip', { 'good.zip': zip(files) });
  await card.getByRole('button', { name: 'Remove this course' }).click();
  await expect(card).toBeHidden();
  await app.button('Undo').click();
  await expect(card).toBeVisible();
  await page.reload();
  await card.getByRole('button', { name: 'Remove this course' }).click();
  await expect(card).toBeHidden();

  const server = await serveFolder({
    root: SAMPLE_COURSE,
    port: 0,
    headers: { 'Access-Control-Allow-Origin': '*' },
  });
  await page.goto(`#/workshop?course=${server.url}`);
  await expect(page.getByText('This link offers a course')).toBeVisible();
  await expect(card).toBeHidden();
  await app.button('Open').click();
  await expect(card).toBeVisible();
  await server.close();

  await page.reload();
  await card.getByRole('link', { name: 'Short results' }).click();
  await write(page, files['2-short-results/solution.ts']);
  await app.button('Check').click();
  await expect(resultsOf(page)).toContainText('Every check passes.');
  await page.getByRole('link', { name: 'Workshop' }).click();
  await page.getByRole('textbox', { name: 'Your name' }).fill('=SUM(A1)');
  const exported = await download(app, 'Export progress');

  // Ada's file claims a pass in the first lesson, with code that does not earn it.
  const ada = readFileSync('test/frozen/progress-1.json');
  await page.getByRole('link', { name: 'Class table' }).click();
  await choose(app, 'Add progress files', { 'a.json': ada, 'b.json': exported, 'essay.json': '[]' });
  await expect(page.getByRole('alert')).toContainText('essay.json is not a progress file');
  await app.button('Remove the files').click();
  await expect(page.getByRole('table')).toBeHidden();
  await app.button('Undo').click();
  await expect(page.getByRole('table')).toBeVisible();
  await page.reload();
  await expect(page.getByText('Every answer has been checked again here.')).toBeVisible();
  await audit(page, 'the class table');
  expect((await download(app, 'Save CSV')).split('\r\n').slice(1)).toEqual([
    `"'=SUM(A1)",1,0,0,"not started","passed","not started"`,
    '"Ada",1,1,1,"failed (0 of 1)","not started","passed"',
    '',
  ]);
  await app.button(/Ada, Look.*failed/).click();
  await expect(page.getByRole('dialog')).toContainText('says that this passed, but here it does not');
});
