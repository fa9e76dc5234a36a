import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CHROMIUM_FLAGS, findChromium } from '../../src/cli/chromium';
import { App, expect, test as base } from '../support/app';
import { audit } from '../support/audit';
import { outcomeOf, SimulatedLearner } from '../support/classroom';
import { startCli } from '../support/cli';
import { filesIn, SAMPLE_COURSE } from '../support/courses';
import { Random } from '../support/random';

const SEED = 18;
const LESSON = { course: 'careful-agents-5b72db', lesson: '1-read-only' };
const CHECK = 'The file is read, and left as it was';
const SOLUTION = filesIn(SAMPLE_COURSE)['1-read-only/solution.ts'];
const MARKUP = '<img src=x onerror=alert(1)>';
const WRONG = `// ${MARKUP}\nexport const policy = () => ({ verdict: 'deny', reason: 'No.' });`;

const test = base.extend({
  /** The real command. `crash` gives it no time to tidy up. */
  room: async ({}, use) => {
    const state = mkdtempSync(join(tmpdir(), 'tabwright-'));
    let server;
    const room = {
      port: '0',
      course: join(state, 'course'),
      async start() {
        const args = ['serve', '--host', '127.0.0.1', '--port', room.port, '--course', room.course];
        server = startCli(args, { env: { XDG_STATE_HOME: state } });
        await expect.poll(() => server.seen().stderr).toContain('ready');
        const { stdout, stderr } = server.seen();
        room.port = new URL(stdout).port;
        return { link: stdout.trim(), boardLink: /http\S+board=\w+/.exec(stderr)[0] };
      },
      crash: () => (server.child.kill('SIGKILL'), server.done),
    };
    cpSync(SAMPLE_COURSE, room.course, { recursive: true });
    await use(room);
    await room.crash();
    rmSync(state, { recursive: true });
  },
  /** A browser of its own, in which a name that is not localhost makes the page insecure. */
  newLearner: async ({ playwright, network }, use) => {
    const browsers = [];
    await use(async (viewport) => {
      const rules = '--host-resolver-rules=MAP room.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
      const args = [...CHROMIUM_FLAGS, '--disable-gpu', rules];
      const browser = await playwright.chromium.launch({ executablePath: findChromium(), args });
      browsers.push(browser);
      const proxy = { ...network.proxy, bypass: `room.test,${network.proxy.bypass}` };
      return new App(await browser.newPage({ proxy, viewport }));
    });
    await Promise.all(browsers.map((browser) => browser.close()));
  },
});
test.use({ reducedMotion: 'reduce', serviceWorkers: 'block' });

async function check(app, code, verdict) {
  await app.page.getByRole('tab', { name: 'Your code' }).click();
  await app.page.getByRole('textbox', { name: 'Contents of harness.ts' }).press('ControlOrMeta+a');
  await app.page.keyboard.insertText(code);
  await app.button('Check').click();
  await expect(app.page.getByRole('region', { name: 'Results' })).toContainText(verdict);
}

/** Thirty learners, each of whom loses a third of their requests or answers, by their own seed. */
function simulate(url) {
  const learners = Array.from({ length: 30 }, (_, seat) => {
    const random = new Random(SEED + seat);
    const learner = new SimulatedLearner(url, `Sim ${seat + 10}`);
    learner.network = () => (random.oneIn(3) ? random.pick(['request lost', 'answer lost']) : 'fine');
    return Object.assign(learner, { passes: seat < 18, asks: seat >= 28, choice: seat < 11 ? 0 : 1, random });
  });
  async function untilHeard(send) {
    for (let left = 15; ; left--) {
      try {
        return await send();
      } catch (error) {
        if (left === 0) throw error;
      }
    }
  }
  return {
    join: (token) => Promise.all(learners.map((each) => untilHeard(() => each.join(token)))),
    /** Each acts, may reload, and tries once to tell the class. */
    act: (action) =>
      Promise.all(
        learners.map((each) => {
          action(each);
          if (each.random.oneIn(4)) each.reload();
          return each.student.sync().catch(() => {});
        }),
      ),
    catchUp: () =>
      Promise.all(learners.map(async (each) => (each.news = await untilHeard(() => each.student.sync())))),
  };
}

test('thirty simulated learners and three browsers do a lesson over plain HTTP, through outages and a restart', async ({
  app,
  page,
  room,
  newLearner,
}) => {
  test.slow();
  const printed = await room.start();
  const [url, roomToken] = printed.link.split('#/?room=');
  const sims = simulate(url);
  const sizes = [
    { width: 1100, height: 700 },
    { width: 375, height: 553 },
    { width: 844, height: 340 },
  ];
  const browsers = await Promise.all(sizes.map(newLearner));
  const [ada, bea, cy] = browsers;
  const names = ['Ada', MARKUP, '=Cy'];
  const tile = (name) => page.getByRole('list', { name: 'Learners' }).getByRole('button', { name });

  await test.step('they choose to join, and are invited to a lesson', async () => {
    await page.goto(printed.boardLink);
    await expect(page.getByText(printed.link)).toBeVisible();
    expect(page.url()).toBe(`${url}#/workshop/board`);
    await Promise.all(browsers.map(({ page }) => page.goto(printed.link.replace('localhost', 'room.test'))));
    await expect(bea.page.getByText('The instructor sees your name')).toBeVisible();
    expect(await bea.page.evaluate(() => isSecureContext)).toBe(false);
    await audit(bea.page, 'joining', '[aria-label="Join the class"]');
    await expect(page.getByText('0 learners')).toBeVisible();

    await ada.page.getByRole('switch', { name: 'Hand in my code' }).check();
    for (const [seat, learner] of browsers.entries()) {
      await learner.page.getByRole('textbox', { name: 'Your name in the class' }).fill(names[seat]);
      await learner.button('Join').click();
    }
    await sims.join(roomToken);
    await expect(page.getByText('33 learners')).toBeVisible();
    await app.button('Invite everyone').click();
    await Promise.all(browsers.map(({ page }) => page.getByRole('link', { name: 'Go there' }).click()));
    await sims.catchUp();
    await sims.act(({ student, news }) => student.arriveAt(news.invitation));
  });

  await test.step('a prediction is a poll', async () => {
    await app.button('Present').click();
    await app.button('Next').click();
    const polls = browsers.map(({ page }) => page.getByRole('region', { name: 'Poll' }));
    for (const poll of polls) await expect(poll).toBeVisible();
    // Ada answers in the lesson's own text.
    for (const place of [ada.page.getByRole('region', { name: 'The lesson' }), ...polls.slice(1)])
      await place.getByRole('radio', { name: 'overwritten' }).check();
    await sims.catchUp();
    await sims.act(({ student, news, choice }) =>
      student.change({ vote: { poll: news.poll.id, option: choice } }),
    );
    await sims.catchUp();
    await page.reload();
    await expect(page.getByText('chose this').locator('..')).toHaveText([/^11\D/, /^22\D/]);
    await audit(page, 'the bars', '[aria-label="The lesson"]');
    await audit(cy.page, 'the poll', 'aside');
    await app.button('Find out').click();
    await expect(page.getByText('22 of 33 predicted it.')).toBeVisible();
    await expect(polls[1]).toContainText('As you predicted.');
    await app.button('Ask again').click();
    await expect(page.getByText(/^0 of \d+ have answered/)).toBeVisible();
    await page.goto(`${url}#/workshop/board`);
    for (const poll of polls) await expect(poll).toBeHidden();
  });

  await test.step('they work on while the wifi drops and the server dies', async () => {
    await Promise.all(browsers.map((learner) => check(learner, WRONG, /0 of 1/)));
    await sims.act((sim) => sim.check(LESSON, 'first try', outcomeOf([CHECK], [CHECK])));
    await expect(tile('Ada')).toContainText(new RegExp(`Failing for.*${CHECK}`));

    await bea.page.context().setOffline(true);
    await bea.button('Class offline').click();
    await audit(bea.page, 'asking for help', 'dialog');
    await bea.button('Raise my hand').click();
    await room.crash();
    await expect(page.getByText('The board is not up to date.')).toBeVisible();
    await Promise.all([ada, cy].map((learner) => check(learner, SOLUTION, 'Every check passes.')));
    await sims.act((sim) => sim.passes && sim.check(LESSON, 'second try', outcomeOf([CHECK])));

    expect(await room.start()).toEqual(printed);
    await sims.act(({ asks, student }) => asks && student.askForHelp(LESSON, 'Stuck'));
    await Promise.all([bea.page.context().setOffline(false), cy.page.reload(), sims.catchUp()]);
  });

  await test.step('the board ends right, and a learner cannot read it', async () => {
    await expect(page.getByText('20 of 33 passed, 33 here')).toBeVisible();
    const queue = page.getByRole('region', { name: 'Asking for help' });
    await expect(queue.locator('strong')).toHaveText([MARKUP, /Sim 3[89]/, /Sim 3[89]/]);
    await expect(page.getByRole('list', { name: 'Failing checks' })).toContainText(`13 failing ${CHECK}`);
    const sim = (from, count) => Array.from({ length: count }, (_, seat) => `Sim ${from + seat}`);
    const named = async (standing) => (await tile(standing).locator('strong').allTextContents()).sort();
    expect(await named(/Passed/)).toEqual(['=Cy', 'Ada', ...sim(10, 18)]);
    expect(await named(/Failing/)).toEqual([MARKUP, ...sim(28, 12)]);
    await audit(page, 'the board');

    await app.button(`Read the code of ${MARKUP}`).click();
    await expect(page.getByRole('dialog').locator('pre')).toHaveText(WRONG);
    await expect(page.locator('img')).toHaveCount(0);
    await audit(page, 'a learner’s code', 'dialog');
    await app.button('Done helping').click();
    await expect(bea.button('Ask for help')).toBeVisible();

    const own = await ada.page.evaluate(() => JSON.parse(localStorage['tabwright.class']).token);
    const boardWith = (token) =>
      fetch('/class/board', {
        method: 'POST',
        body: '{}',
        headers: { authorization: `Bearer ${token}` },
      }).then(({ status }) => status);
    const boardToken = printed.boardLink.split('=')[1];
    const asked = [
      [ada.page, own],
      [ada.page, boardToken],
      [page, own],
      [page, roomToken],
      [page, boardToken],
    ];
    expect(await Promise.all(asked.map(([from, token]) => from.evaluate(boardWith, token)))).toEqual([
      403, 403, 401, 401, 200,
    ]);
  });

  await test.step('the class table and its CSV have the room', async () => {
    await page.getByRole('link', { name: 'Class table' }).click();
    const saved = page.waitForEvent('download');
    await app.button('Save CSV').click();
    const rows = readFileSync(await (await saved).path(), 'utf8')
      .trim()
      .split('\r\n')
      .slice(1);
    expect(rows).toHaveLength(33);
    expect(rows.slice(0, 3).map((row) => row.replace(',"not started","not started"', ''))).toEqual([
      `"'${MARKUP}",0,0,0,"failed (0 of 1, reported)"`,
      `"'=Cy",1,0,0,"passed (reported)"`,
      '"Ada",1,0,0,"passed"',
    ]);

    await bea.button('Ask for help').click();
    await bea.button('What else is shared').click();
    await bea.button('Leave the class').click();
    await expect(page.getByText('Passed, of 32')).toBeVisible();
  });
});

test('the link stays on the projector while the room joins, and a mended lesson comes with a reload', async ({
  app,
  page,
  room,
}) => {
  const { link, boardLink } = await room.start();
  const [url, roomToken] = link.split('#/?room=');
  await page.goto(boardLink);
  await page.getByRole('switch', { name: 'Large type' }).check();
  await new SimulatedLearner(url, 'First').join(roomToken);
  await expect(page.getByText('1 learner,')).toBeVisible();
  await expect.soft(page.getByText(link)).toBeVisible();
  await audit(page, 'the link to join');

  await app.button('Link to join').click();
  await expect.soft(page.getByRole('dialog')).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Escape');
  await app.button('Invite everyone').click();
  await expect(page.getByText(link)).toBeHidden();

  // From here on, this browser is a learner's.
  await page.evaluate(() => localStorage.clear());
  await page.goto(link);
  await expect(app.button('Join')).toBeVisible();
  await page.goto(`${url}#/workshop/${LESSON.course}/${LESSON.lesson}`);
  await expect(page.getByText('A policy sees each call')).toBeVisible();
  const file = join(room.course, LESSON.lesson, 'lesson.md');
  writeFileSync(file, readFileSync(file, 'utf8').replace('A policy sees', 'A mended policy sees'));
  await page.reload();
  await expect(page.getByText('A mended policy sees')).toBeVisible();
});

test('on a static host there is no class, and nothing asks after one', async ({ page, app }) => {
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto('./');
  await page.getByRole('link', { name: 'Open the workshop' }).click();
  await page.getByRole('link', { name: 'A bare call forgets' }).click();
  await app.button('Present').click();
  await app.button('Next').click();
  await expect(app.button('Find out')).toBeDisabled();
  await expect(page.getByRole('button', { name: /class|help|invite/i })).toHaveCount(0);
  expect(asked.filter((address) => /\/class\/|attendance|instructor/.test(address))).toEqual([]);
});
